"""The board of tic-tac-toe as a bitboard, in the layout of `alpha_beta.bitboard`."""

CELLS = 0b0111_0111_0111


def cell(number: int) -> int:
    """Return the bit of a cell, given its number from 0 to 8."""
    return 1 << number + number // 3


def has_line(marks: int) -> bool:
    return any(marks & marks >> step & marks >> 2 * step for step in (1, 3, 4, 5))
