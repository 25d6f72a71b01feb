"""Go's engine, which counts the points nearer to each side and discounts weak groups."""

from dataclasses import dataclass
from typing import Any

from arena_games.engines import Level
from arena_games.engines.lookahead import Lookahead
from arena_games.families.go import points
from arena_games.families.go.points import ALL, BITS, KOMI, PASS, beside

_NEAR = (0.9, 0.6, 0.3)
"""What an empty point is worth at each distance from the nearer side."""
_DOUBT = {True: {1: 0.9, 2: 0.3, 3: 0.1}, False: {1: 2.0, 2: 0.7, 3: 0.2}}
"""The penalty for each stone of a group, by whether its side is to move and by its liberties."""
_WIN = 100


@dataclass(frozen=True, kw_only=True)
class GoEngine(Lookahead):
    def lead(self, state: Any) -> float:
        black, white = points.stones_of(state)
        if state.is_terminal():
            return _final_lead(state, black, white)
        empty, mover = ALL ^ black ^ white, state.current_player()
        black, blacks_worth = _standing(black, empty, mover == 0)
        white, whites_worth = _standing(white, empty, mover == 1)
        lead = blacks_worth - whites_worth - KOMI
        for worth in _NEAR:
            black, white = beside(black) & empty, beside(white) & empty
            empty &= ~(black | white)
            lead += worth * (black.bit_count() - white.bit_count())
        return lead

    def worth_trying(self, state: Any) -> list[int]:
        """Return the legal actions, except those inside the mover's own regions.

        A point there is kept if it is the last liberty of one of the mover's groups.
        """
        stones = points.stones_of(state)
        own, other = stones[:: 1 - 2 * state.current_player()]
        empty = ALL ^ own ^ other
        regions = (each for each in points.groups(empty) if not beside(each) & other)
        held = sum(regions) if other else 0
        for group in points.groups(own):
            if (liberties := beside(group) & empty).bit_count() == 1:
                held &= ~liberties
        return [each for each in state.legal_actions() if each == PASS or not BITS[each] & held]


def _standing(stones: int, empty: int, is_to_move: bool) -> tuple[int, float]:
    """Return the stones that are not about to be captured, and what all of them are worth."""
    worth = float(stones.bit_count())
    for group in points.groups(stones):
        liberties = (beside(group) & empty).bit_count()
        worth -= _DOUBT[is_to_move].get(liberties, 0) * (group.bit_count() + 1)
        if liberties == 1 and not is_to_move:
            stones ^= group
    return stones, worth


def _final_lead(state: Any, black: int, white: int) -> float:
    """Return Black's lead in an ended game, with a bonus for a winner who ended it.

    Ending a won game is best of all. Ending a lost one is no worse than dragging it out.
    """
    if not (result := state.player_return(0)):
        return 0
    blacks, whites = points.areas(black, white)
    winner_ended_it = (result > 0) == bool(state.move_number() % 2)
    return float(blacks - whites - KOMI + _WIN * result * winner_ended_it)


ENGINE = GoEngine(levels=[Level(2), Level(3)])
