"""Hex's engine, which fills the board at random and takes the cell that winners most often hold.

A full board always has one winner. Each cell is a number with a bit for each filling, so that all
the fillings are judged at once.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase

from arena_games.engines import Engine, Level, Position

_STEPS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))


@dataclass(frozen=True, kw_only=True)
class HexEngine(Engine):
    """An engine that values cells by random fillings of the board. Its budget counts fillings."""

    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        """Return the move to play, with special cases for the opening and the swap.

        The engine swaps a first stone two cells or more from every edge, so it opens nearer to one.
        """
        board = position.view["board"]
        size, marks = len(board), "".join(board)
        from_edge = [
            min(row, column, size - 1 - row, size - 1 - column)
            for row in range(size)
            for column in range(size)
        ]
        if not marks.strip("."):
            return _move(rng.choice([n for n, far in enumerate(from_edge) if far == 1]), size)
        if "[swap]" in position.legal and from_edge[marks.index("R")] > 1:
            return "[swap]"
        return super().choose(position, budget, rng)

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        board, every = position.view["board"], (1 << budget) - 1
        size, marks = len(board), "".join(board)
        red = [rng.getrandbits(budget) if mark == "." else every * (mark == "R") for mark in marks]
        red_wins = _joined(red, size)
        return {
            _move(cell, size): 1 - 2 * (red[cell] ^ red_wins).bit_count() / budget
            for cell, mark in enumerate(marks)
            if mark == "."
        }


def _joined(red: list[int], size: int) -> int:
    """Return the fillings in which red cells join the top row to the bottom one."""
    reached, neighbours = red[:size] + [0] * (len(red) - size), _neighbours(size)
    order, before = list(range(size, len(red))), list[int]()
    while reached != before:
        before = list(reached)
        for cell in order:
            near = 0
            for other in neighbours[cell]:
                near |= reached[other]
            reached[cell] = near & red[cell]
        order.reverse()
    wins = 0
    for each in reached[-size:]:
        wins |= each
    return wins


@cache
def _neighbours(size: int) -> list[list[int]]:
    inside = range(size)
    return [
        [
            (row + y) * size + column + x
            for y, x in _STEPS
            if row + y in inside and column + x in inside
        ]
        for row in inside
        for column in inside
    ]


def _move(cell: int, size: int) -> str:
    return f"[{ascii_lowercase[cell % size]}{cell // size + 1}]"


ENGINE = HexEngine(reference_budget=150, levels=tuple(map(Level, (280, 550, 1200, 3000, 12_000))))
