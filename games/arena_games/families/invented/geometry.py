"""Sets of squares, each held as the bits of a number. A single square is a set of one."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

Squares = int
Offset = tuple[int, int]
"""An offset on the board: columns to the right, and rows up."""

COLUMNS = "abcdefg"
ROW = 10
"""The number of bits in a row. Three are spare, so that a step off one side does not wrap round."""


def at(column: int, row: int) -> Squares:
    return 1 << row * ROW + column


def union(sets: Iterable[Squares]) -> Squares:
    whole = 0
    for squares in sets:
        whole |= squares
    return whole


def rectangle(width: int, rows: Iterable[int]) -> Squares:
    return union((1 << width) - 1 << row * ROW for row in rows)


def each(squares: Squares) -> Iterator[Squares]:
    """Yield the single squares, row by row from a1."""
    while squares:
        yield (lowest := squares & -squares)
        squares ^= lowest


def place_of(square: Squares) -> Offset:
    row, column = divmod(square.bit_length() - 1, ROW)
    return column, row


@lru_cache(maxsize=100)
def name_of(square: Squares) -> str:
    column, row = place_of(square)
    return f"{COLUMNS[column]}{row + 1}"


def shifted(squares: Squares, offset: Offset) -> Squares:
    """Return the squares at this offset. Some of them may be off the board."""
    bits = offset[1] * ROW + offset[0]
    return squares << bits if bits > 0 else squares >> -bits


def turned(offsets: Iterable[Offset]) -> list[list[Offset]]:
    """Return the offsets in each of the eight ways in which a board can be turned or mirrored."""
    given = list(offsets)
    return [
        [(right * x, up * y) for x, y in way]
        for way in (given, [(y, x) for x, y in given])
        for right in (1, -1)
        for up in (1, -1)
    ]


def every_way(offset: Offset) -> list[Offset]:
    return sorted({way[0] for way in turned([offset])})


def beside(squares: Squares) -> Squares:
    """Return the squares that share a side with any of these."""
    return squares << 1 | squares >> 1 | squares << ROW | squares >> ROW


def at_the_corners(squares: Squares) -> Squares:
    across = squares << 1 | squares >> 1
    return across << ROW | across >> ROW


def largest_group(squares: Squares) -> int:
    """Return the size of the largest group of squares that are joined by their sides."""
    largest = 0
    while squares.bit_count() > largest:
        group = squares & -squares
        while more := beside(group) & squares & ~group:
            group |= more
        largest, squares = max(largest, group.bit_count()), squares ^ group
    return largest
