"""Sokoban's solver, which pulls the boxes off their goals to find every solvable position."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from arena_games.engines.shortest_paths import NEVER, Cell, ShortestPath, distances, steps_from

Cells = frozenset[Cell]
Room = tuple[Cell, Cells]
"""Where the player and the boxes are."""


@lru_cache(maxsize=16)
def _solvable(floor: Cells, goals: Cells) -> dict[Room, int]:
    """Return the fewest moves from each position that can be solved."""
    ways = {
        cell: [
            (behind, steps_from(cell)[move])
            for move, behind in steps_from(cell, -1).items()
            if behind in floor
        ]
        for cell in floor
    }

    def before(room: Room) -> Iterator[Room]:
        player, boxes = room
        for behind, ahead in ways[player]:
            if behind not in boxes:
                yield behind, boxes
                if ahead in boxes:
                    yield behind, boxes ^ {ahead, player}

    return distances([(cell, goals) for cell in floor - goals], before)


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    floor, goals, boxes, player = rules.layout()
    away, lengths = _solvable(floor, goals), {}
    for move in rules.legal_moves():
        to = steps_from(player)[move]
        pushed = boxes ^ {to, steps_from(to)[move]} if to in boxes else boxes
        lengths[move] = 1 + away.get((to, pushed), NEVER)
    return lengths


ENGINE = ShortestPath(lengths=_lengths)
