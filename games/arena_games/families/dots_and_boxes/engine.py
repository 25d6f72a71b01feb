"""The engine of Dots and Boxes, which plays greedily until the rest of the game can be solved."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena_games.engines import Engine, Level, Position
from arena_games.families.dots_and_boxes.lines import BOXES


@dataclass(frozen=True, kw_only=True)
class BoxesEngine(Engine):
    """An engine that takes every box and gives away as few as it can, until it can solve the game.

    Its budget is the most undrawn lines with which it solves the game. Values are in boxes.
    """

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        moves = position.legal
        bits = {move[1:-1]: 1 << number for number, move in enumerate(moves)}
        lacking = [sides for box in BOXES if (sides := sum(bits.get(line, 0) for line in box))]
        if len(moves) <= budget:
            gains = _solved(lacking, len(moves))
        else:
            gains = [_gain_at_once(lacking, line) for line in bits.values()]
        return {move: gain / len(BOXES) for move, gain in zip(moves, gains, strict=True)}


def _gain_at_once(lacking: list[int], line: int) -> int:
    """Return the boxes that a line closes, or else minus those that it lets the opponent close."""
    if line in lacking:
        return lacking.count(line)
    while line:
        lacking = [sides & ~line for sides in lacking]
        line = next((sides for sides in lacking if sides.bit_count() == 1), 0)
    return -lacking.count(0)


def _solved(lacking: list[int], count: int) -> list[int]:
    """Return each line's lead in the boxes that are left, with best play from both sides."""
    import numpy as np

    undrawn = np.arange(1 << count, dtype=np.int32)
    sizes, leads = np.bitwise_count(undrawn), np.zeros(1 << count, np.int8)
    closed = sum(((undrawn & sides) == 0).astype(np.int8) for sides in lacking) + leads
    for size in range(1, count + 1):
        now = undrawn[sizes == size]
        by_line = np.full((count, len(now)), -len(BOXES), np.int8)
        for line in range(count):
            has = np.flatnonzero(now & (1 << line))
            after = now[has] ^ (1 << line)
            taken = closed[after] - closed[now[has]]
            by_line[line, has] = np.where(taken, taken + leads[after], -leads[after])
        leads[now] = by_line.max(axis=0)
    return [int(lead) for lead in by_line[:, 0]]


ENGINE = BoxesEngine(levels=[Level(14), Level(18)])
