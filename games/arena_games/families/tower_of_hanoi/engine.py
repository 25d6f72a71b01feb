"""The solver of the Tower of Hanoi, from any position."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena_games.engines.shortest_paths import ShortestPath


def _distance(tower_of: Mapping[int, str]) -> int:
    """Return the fewest moves that bring every disk to tower C.

    A disk that is out of place moves once, after all the smaller ones have left its way.
    """
    moves, goal = 0, "C"
    for disk in sorted(tower_of, reverse=True):
        if tower_of[disk] != goal:
            moves += 1 << (disk - 1)
            (goal,) = set("ABC") - {goal, tower_of[disk]}
    return moves


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, int]:
    towers = rules.data["towers"]
    tower_of = {disk: tower for tower, disks in towers.items() for disk in disks}
    ends = {move: move.strip("[]").split() for move in rules.legal_moves()}
    return {
        move: 1 + _distance(tower_of | {towers[source][-1]: target})
        for move, (source, target) in ends.items()
    }


ENGINE = ShortestPath(lengths=_lengths)
