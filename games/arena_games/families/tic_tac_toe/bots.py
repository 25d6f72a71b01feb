"""The reference bot for tic-tac-toe, which plays perfectly."""

import random
from functools import cache

from arena_games.bots.choosing import best
from arena_games.steps import View

_LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def reference(view: View, rng: random.Random) -> str:
    return best(view["legal"], worths(view).__getitem__, rng)


def worths(view: View) -> dict[str, int]:
    """Return each move's value, which is above 0 if it wins and below 0 if it loses."""
    mine = view["marks"][view["turn"]]
    cells = tuple(
        (mark == mine) - (mark not in ("", mine)) for row in view["board"] for mark in row
    )
    return {move: _worth(cells, int(move[1:-1])) for move in view["legal"]}


@cache
def _worth(cells: tuple[int, ...], cell: int) -> int:
    """Return the value of marking a cell, where the mover's marks are 1 and the other's -1.

    A quicker win is worth more.
    """
    flipped = tuple(-1 if index == cell else -mark for index, mark in enumerate(cells))
    free = [index for index, mark in enumerate(flipped) if not mark]
    if any(all(flipped[index] == -1 for index in line) for line in _LINES):
        return 1 + len(free)
    return -max((_worth(flipped, reply) for reply in free), default=0)
