"""Games in which all speak at once, and then all choose at once."""

import re
from typing import Any

from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.textarena_compat import ta

_IN_BRACES = re.compile(r"\{([^{}]*+)\}")
_MORE_RULES = "The highest total wins the match. It ends early if a player is eliminated.\n"


class Corrections(ta.Env):
    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return f"{super()._prompt(player_id, game_state)}{_MORE_RULES}"

    def _extract_public_message(self, action: str) -> str | None:
        """Each player's message gets a line, so a line break could speak for somebody else."""
        return " ".join(" ".join(_IN_BRACES.findall(action)).split()) or None

    def _determine_winner(self) -> None:
        totals = self.state.game_state["total_scores"]
        # Equal totals of fractional shares can differ in their last bits.
        totals.update({seat: round(total, 6) for seat, total in totals.items()})
        super()._determine_winner()
        if min(self.state.rewards.values()) == 1:
            self.state.rewards = dict.fromkeys(totals, 0)


class TalkThenChoose(Rules):
    def talk(self) -> Talk:
        return Talk.ONLY if self.data["phase"] == "conversation" else Talk.NONE
