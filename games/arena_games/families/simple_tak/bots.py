"""The reference bot for Simple Tak: it races for the shortest road, and blocks a shorter one."""

import random
from collections import deque
from functools import cache

from arena_games.bots.choosing import best
from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
    mine, size = view["marks"][view["turn"]], len(view["board"])
    cells = [(mark == mine) - (mark not in ("", mine)) for row in view["board"] for mark in row]

    def worth(move: str) -> tuple[bool, bool, int, int]:
        after = list(cells)
        after[int(move[1:-1])] = 1
        own, theirs = _stones_needed(after, size, 1), _stones_needed(after, size, -1)
        return min(own) == 0, min(theirs) > 1, min(theirs) - min(own), sum(theirs) - sum(own)

    return best(view["legal"], worth, rng)


def _stones_needed(cells: list[int], size: int, side: int) -> list[int]:
    """Return the stones that a side needs for a road from top to bottom, and from left to right."""
    top, left = range(size), range(0, size * size, size)
    bottom, right = range(size * (size - 1), size * size), range(size - 1, size * size, size)
    return [_shortest(cells, size, side, *edges) for edges in ((top, bottom), (left, right))]


def _shortest(cells: list[int], size: int, side: int, start: range, end: range) -> int:
    waiting, seen = deque[tuple[int, int]](), set[int]()

    def reach(cell: int, stones: int) -> None:
        if cell not in seen and cells[cell] != -side:
            seen.add(cell)
            if cells[cell]:
                waiting.appendleft((cell, stones))
            else:
                waiting.append((cell, stones + 1))

    for cell in start:
        reach(cell, 0)
    while waiting:
        cell, stones = waiting.popleft()
        if cell in end:
            return stones
        for near in _neighbours(size)[cell]:
            reach(near, stones)
    return 2 * size


@cache
def _neighbours(size: int) -> list[list[int]]:
    places = [divmod(cell, size) for cell in range(size * size)]
    return [
        [near for near, (r, c) in enumerate(places) if abs(r - row) + abs(c - column) == 1]
        for row, column in places
    ]
