"""Equilibrium play for the match, and each move's expected result against that play."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena_games.engines import Engine, Level, Position
from arena_games.families.kuhn_poker.equilibrium import Hand, row_of, solved


@dataclass(frozen=True, kw_only=True)
class KuhnEngine(Engine):
    """An engine that plays Kuhn poker's equilibrium.

    The game is solved, so the budget is unused.
    """

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        hand, betting, row, card = _looked_up(position)
        found = hand.values(betting)[:, row, card].round(3).tolist()
        return dict(zip(_moves(betting), found, strict=True))

    def choose(self, position: Position, budget: int, rng: random.Random) -> str:
        """Draw a move with the equilibrium's probabilities.

        Moves of equal value must be mixed in the right proportions, or they would reveal the cards.
        """
        hand, betting, row, card = _looked_up(position)
        return _moves(betting)[int(rng.random() < hand.chance[betting][row, card].round(3))]


def _moves(betting: str) -> tuple[str, str]:
    return ("[fold]", "[call]") if betting.endswith("b") else ("[check]", "[bet]")


def _looked_up(position: Position) -> tuple[Hand, str, int, int]:
    """Return the solved hand, the betting so far, the row of the lead, and the seat's card."""
    view, seat = position.view, position.seat
    is_opener, faces_a_bet = seat == view["round"] % 2, "[call]" in position.legal
    betting = ("pb" if is_opener else "b") if faces_a_bet else "" if is_opener else "p"
    lead = view["scores"][seat] + 1  # Its ante is in the pot, and nothing else of its own is.
    hands = view["rounds"] - view["round"] + 1
    row = row_of(lead if is_opener else -lead, hands)
    return solved(hands), betting, row, "JQK".index(view["hand"][0])


ENGINE = KuhnEngine(
    levels=(Level(1),),
    method=(
        "Judged by the result to expect of the match against equilibrium play, from the mover's "
        "card and the chips. A blunder lowers the expected score by 15 points in 100 or more."
    ),
    blunder=0.3,
)
