import re
from typing import Any

from arena_games.rules.base import Rules
from arena_games.rules.places import rewards_by_place
from arena_games.textarena_compat.ta.envs.HighSociety.env import HighSocietyEnv

_SCORING = "Scoring: The most prestige wins. Money that is left over counts for nothing.\n\n"


class CorrectedHighSocietyEnv(HighSocietyEnv):
    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        """The library's prompt says that cash is scored, but its code scores only prestige."""
        return re.sub(r"(?s)Scoring:.*?\n\n", _SCORING, super()._prompt(player_id, game_state))


class HighSociety(Rules):
    env_class = CorrectedHighSocietyEnv
    moves = {r"(?:bid:? ?)?(-?\d+)": "[{}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{card}]" for card in self.data["player_money"][self.to_move]]

    def rewards_at_cap(self) -> list[float]:
        return rewards_by_place([self.data["player_prestige"][seat] for seat in self.seats])
