"""TRL's trainers on our games, with the loss on the model's own tokens alone."""

from arena_games.adapters.trl.generating import as_policy
from arena_games.adapters.trl.grpo import GRPOTrainer
from arena_games.adapters.trl.sft import SFTTrainer

__all__ = ["GRPOTrainer", "SFTTrainer", "as_policy"]
