"""GRPO on matches that the model plays as it learns."""

from statistics import fmean
from typing import Any, cast

import trl
from datasets import Dataset

from arena_games import seeds
from arena_games.adapters.trl.generating import Generated, generated, prompt_ids
from arena_games.policies import Turn
from arena_games.training.batches import Batch
from arena_games.training.groups import Groups, Keep
from arena_games.training.trajectories import Move

_PLACEHOLDER = {"prompt": [{"role": "user", "content": ""}]}
"""A dummy row, since TRL requires a data set of prompts and ours come from the matches."""


class GRPOTrainer(trl.GRPOTrainer):
    """Trains on a batch's matches. A row is one turn: the site's prompt and the model's reply."""

    def __init__(
        self, model: Any, batch: Batch, args: Any, *, keep: Keep | None = None, **more: Any
    ) -> None:
        """Create a trainer for the batch's matches.

        A turn for which `keep` is false is played, but adds nothing to the loss.
        """
        if args.max_steps < 1:
            raise ValueError("The matches never run out, so set max_steps in the GRPOConfig.")
        if args.world_size > 1:
            raise ValueError("This trainer runs in one process, and so on one GPU.")
        if unfit := sorted(more.keys() & {"eval_dataset", "tools", "environment_factory"}):
            raise ValueError(f"The batch gives every prompt, so this trainer takes no {unfit[0]}.")
        self._matches, self._keep = batch, keep
        self._groups: Groups | None = None
        groups_a_round = args.generation_batch_size // args.num_generations
        super().__init__(
            model,
            reward_funcs=game,
            args=args,
            train_dataset=Dataset.from_list([_PLACEHOLDER] * groups_a_round),
            rollout_func=self._roll_out,
            **more,
        )

    def _roll_out(self, placeholders: list[Any], _: Any) -> dict[str, Any]:
        if self._groups is None:  # The step at which a resumed run starts is known only now.
            series = seeds.for_training(self.state.global_step, self.args.seed)
            self._groups = Groups(self._matches, self.num_generations, seed=series, keep=self._keep)
        groups, moves = self._groups.draw(self._sample, len(placeholders) // self.num_generations)
        self._log_play(moves)
        rows = [row for group in groups for row in group]
        replies = [cast(Generated, row.move.reply) for row in rows]
        self._log_completion_extra("turn", [row.move.turn.prompt for row in rows])
        return {
            "prompt_ids": [reply.prompt_ids for reply in replies],
            "completion_ids": [reply.completion_ids for reply in replies],
            "logprobs": [reply.logprobs for reply in replies] if self.use_vllm else None,
            "env_mask": [
                [int(row.has_loss)] * len(reply.completion_ids)
                for row, reply in zip(rows, replies, strict=True)
            ],
            "rewards": [row.reward for row in rows],
        }

    def _sample(self, turns: list[Turn]) -> list[Generated]:
        """Answer the turns with TRL's own generation, which its config sets up."""
        tokenizer = self._tokenizer
        settings = {"chat_template": self.chat_template, **self.chat_template_kwargs}
        prompts = [prompt_ids(tokenizer, turn.messages, **settings) for turn in turns]
        completions, logprobs, _ = self._generate_single_turn(prompts, None, 1)
        return [
            generated(tokenizer, prompt, completion, self.eos_token_ids, own)
            for prompt, completion, own in zip(
                prompts, completions, logprobs or [None] * len(turns), strict=True
            )
        ]

    def _log_play(self, moves: list[Move]) -> None:
        """Log all the moves that were made. TRL's own figures cover only the chosen groups."""
        self._log_metric("play/legal_replies", fmean(not move.invalid for move in moves))
        self._log_metric("play/reward", fmean(move.reward for move in moves))
        if regrets := [move.regret for move in moves if move.regret is not None]:
            self._log_metric("play/regret", fmean(regrets))


def game(rewards: list[float], **_: Any) -> list[float]:
    """Return the rollout's rewards to TRL, which logs them under this function's name."""
    return rewards
