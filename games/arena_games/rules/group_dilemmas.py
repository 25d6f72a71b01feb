"""Games in which all speak at once, and then all choose at once."""

import re
from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat, own_choice, past_rounds, round_of
from arena_games.textarena_compat import ta

_IN_BRACES = re.compile(r"\{([^{}]*+)\}")
_MORE_RULES = "The highest total wins the match. It ends early if a player is eliminated.\n"
_CHOICES = {"E": "enter", "S": "stay out"}


class Corrections(ta.Env):
    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return f"{super()._prompt(player_id, game_state)}{_MORE_RULES}"

    def _extract_public_message(self, action: str) -> str | None:
        """Return the text in the action's braces as one line, or None if there is none.

        Each player's message is shown on one line, so a line break could pose as somebody else.
        """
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

    def standing(self, choices: str, seat: int | None) -> list[d.Part | None]:
        """Return the display parts for the round, the points, past choices and speech.

        `choices` is the key under which the game's state keeps the choices.
        """
        data, talking = self.data, self.talk() is Talk.ONLY
        totals = {side: f"{total:g}" for side, total in data["total_scores"].items()}
        talks = (data["conversation_round"] + 1, data["total_conversation_rounds"])
        history = [
            {side: _CHOICES.get(chosen, chosen) for side, chosen in each[choices].items()}
            for each in data["history"]
        ]
        pending = data[f"pending_{choices}"]
        return [
            d.tracks(
                round_of(data["round"], data["num_rounds"]) | ({"Talk": talks} if talking else {})
            ),
            d.tracks(by_seat(totals), "Points"),
            past_rounds(history, self.seats),
            own_choice(
                {side: _CHOICES.get(chosen, chosen) for side, chosen in pending.items()}, seat
            ),
            d.talk("{{{}}}", "What you say to everybody") if talking else None,
        ]
