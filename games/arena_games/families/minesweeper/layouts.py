"""Counting the layouts of mines that fit the open cells."""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from math import comb
from typing import Any

Cell = tuple[int, int]
Shown = tuple[tuple[int | None, ...], ...]
"""The count on each open cell, and None for each closed one."""
Owed = tuple[int, ...]
"""How many mines each clue still lacks. The first clue is the number of mines on the board."""


class Layouts:
    """Counts and samples the layouts of mines that fit the open cells.

    Closed cells that touch the same clues form a group, and are filled one group at a time. Partial
    layouts that leave the clues lacking the same mines are counted together.
    """

    def __init__(self, shown: Shown, mines: int) -> None:
        around = _neighbours(len(shown), len(shown[0]))
        owed = [mines]
        clues_of = {(row, column): [0] for row, column in around if shown[row][column] is None}
        for (row, column), cells in around.items():
            if count := shown[row][column]:
                for cell in cells:
                    if cell in clues_of:
                        clues_of[cell].append(len(owed))
                owed.append(count)
        groups = defaultdict[tuple[int, ...], list[Cell]](list)
        for cell, clues in clues_of.items():
            groups[tuple(clues)].append(cell)
        self._start = tuple(owed)
        self._groups = [(clues, groups[clues]) for clues in _along_the_edge(list(groups))]
        room = [0] * len(owed)
        self._room_after: list[list[int]] = []
        for touched, group in reversed(self._groups):
            self._room_after.insert(0, [room[clue] for clue in touched])
            for clue in touched:
                room[clue] += len(group)
        self._known: dict[tuple[int, Owed], list[tuple[int, Owed, int]]] = {}

    def chances_of_a_mine(self) -> dict[Cell, float]:
        chances, reached = dict[Cell, float](), {self._start: 1.0}
        for at, (_, group) in enumerate(self._groups):
            expected, further = 0.0, defaultdict[Owed, float](float)
            for owed, chance in reached.items():
                total = self._count(at, owed)
                for mines, after, layouts in self._choices(at, owed):
                    further[after] += chance * layouts / total
                    expected += mines * chance * layouts / total
            chances |= dict.fromkeys(group, expected / len(group))
            reached = further
        return chances

    def draw(self, rng: random.Random) -> set[Cell]:
        """Return the mines of one layout. All are equally likely."""
        mined, owed = set[Cell](), self._start
        for at, (_, group) in enumerate(self._groups):
            choices = self._choices(at, owed)
            ((mines, owed, _),) = rng.choices(choices, [layouts for *_, layouts in choices])
            mined.update(rng.sample(group, mines))
        return mined

    def _count(self, at: int, owed: Owed) -> int:
        if at == len(self._groups):
            return 1
        return sum(layouts for *_, layouts in self._choices(at, owed))

    def _choices(self, at: int, owed: Owed) -> list[tuple[int, Owed, int]]:
        """Return each number of mines in this group, what is owed then, and its layouts."""
        if (at, owed) not in self._known:
            (clues, group), found = self._groups[at], []
            lacking = [owed[clue] for clue in clues]
            fewest = max(0, *map(int.__sub__, lacking, self._room_after[at]))
            for mines in range(fewest, min(len(group), *lacking) + 1):
                left = list(owed)
                for clue in clues:
                    left[clue] -= mines
                after = tuple(left)
                if layouts := comb(len(group), mines) * self._count(at + 1, after):
                    found.append((mines, after, layouts))
            self._known[at, owed] = found
        return self._known[at, owed]


_cached = lru_cache(maxsize=32)(Layouts)


def fitting(env: Any) -> Layouts:
    """Return the layouts that fit what the player has been shown."""
    shown = tuple(
        tuple(count if is_open else None for count, is_open in zip(*row, strict=True))
        for row in zip(env.grid, env.revealed, strict=True)
    )
    return _cached(shown, env.num_mines)


@cache
def _neighbours(rows: int, columns: int) -> dict[Cell, list[Cell]]:
    return {
        (row, column): [(row + r, column + c) for r, c in product((-1, 0, 1), repeat=2)]
        for row, column in product(range(rows), range(columns))
    }


def _along_the_edge(groups: list[tuple[int, ...]]) -> Iterator[tuple[int, ...]]:
    """Order the groups so that few clues are partly filled at once, which keeps counting quick."""
    begun = {0}

    def cost(clues: tuple[int, ...]) -> tuple[bool, int]:
        shared = len(begun.intersection(clues))
        return shared == 1, len(clues) - shared

    while groups:
        group = min([clues for clues in groups if len(clues) > 1] or groups, key=cost)
        groups.remove(group)
        begun.update(group)
        yield group
