"""Sets of points as the bits of a number. Each row has a spare bit, so that none wraps round."""

from collections.abc import Iterator
from typing import Any

SIZE = 9
KOMI = 7.5
PASS = SIZE * SIZE
"""OpenSpiel's action for a pass. The lower ones are the points, row by row from a1."""

_ROW = SIZE + 1
BITS = [1 << (row * _ROW + column) for row in range(SIZE) for column in range(SIZE)]
ALL = sum(BITS)
_BLACK, _WHITE = str.maketrans("XO+", "100"), str.maketrans("XO+", "010")


def rows_of(state: Any) -> list[str]:
    """Return the rows from the top, with X for black, O for white and + for an empty point."""
    return [line[3:] for line in str(state).split("\n")[2 : 2 + SIZE]]


def stones_of(state: Any) -> tuple[int, int]:
    marks = "+".join([row[::-1] for row in rows_of(state)])
    return int(marks.translate(_BLACK), 2), int(marks.translate(_WHITE), 2)


def beside(points: int) -> int:
    return (points << 1 | points >> 1 | points << _ROW | points >> _ROW) & ALL


def groups(points: int) -> Iterator[int]:
    while points:
        group, grown = 0, points & -points
        while grown != group:
            group, grown = grown, (grown | beside(grown)) & points
        yield group
        points ^= group


def areas(black: int, white: int) -> tuple[int, int]:
    """Return each side's stones, with the empty regions that touch no stone of the other."""
    regions = [(region, beside(region)) for region in groups(ALL ^ black ^ white)]

    def area(own: int, other: int) -> int:
        held = sum(region for region, edge in regions if edge & own and not edge & other)
        return (own | held).bit_count()

    return area(black, white), area(white, black)
