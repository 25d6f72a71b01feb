"""The reference bot for Tak: it takes a road, stops one that a stone would finish, and spreads."""

import random

from arena_games.bots.choosing import best
from arena_games.families.tak.position import Position
from arena_games.steps import View

_CHECKED = 12
"""How many of the most promising moves are checked against the opponent's answers."""


def reference(view: View, rng: random.Random) -> str:
    position, seat = Position.from_view(view), view["turn"]
    after = {move: position.after(move[1:-1]) for move in view["legal"]}

    def promise(then: Position) -> int:
        if (winner := then.road_winner()) is not None:
            return 1000 if winner == seat else -1000
        flats = then.flats(seat) - then.flats(1 - seat)
        if then.is_played_out():
            return 500 * ((flats > 0) - (flats < 0))
        return 3 * flats + 2 * (then.longest_span(seat) - then.longest_span(1 - seat))

    worths = {move: promise(then) for move, then in after.items()}
    likely = sorted(rng.sample([*after], len(after)), key=lambda move: -worths[move])[:_CHECKED]

    def is_safe(move: str) -> bool:
        then = after[move]
        placements = (then.name(cell) for cell, stack in enumerate(then.stacks) if not stack)
        return worths[move] >= 500 or all(
            then.after(each).road_winner() is None for each in placements
        )

    return best(likely, lambda move: (is_safe(move), worths[move]), rng)
