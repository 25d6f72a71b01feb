"""Square boards, and the ways in which players write a move across one."""

from collections.abc import Iterator, Sequence

from arena_games import display as d

Square = tuple[int, int]

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]

_TO = r" ?(?:->|\u2192|to|[-x,>])? ?"
FROM_TO = rf"([a-z]\d{{1,2}}){_TO}([a-z]\d{{1,2}})"
"""A pattern for a move between two squares, such as a2 and a3."""
TWO_NUMBERS = r"(\d+)(?: ?, ?| )(\d+)"
TWO_NUMBER_PAIRS = rf"\(?{TWO_NUMBERS}\)?(?: ?(?:->|\u2192|to|[,;]) ?| )\(?{TWO_NUMBERS}\)?"


def holding(board: Sequence[Sequence[str]], *marks: str) -> Iterator[Square]:
    for row, line in enumerate(board):
        yield from ((row, column) for column, mark in enumerate(line) if mark in marks)


def mark_at(board: Sequence[Sequence[str]], row: int, column: int) -> str | None:
    """Return the mark on a square, or None if the square is off the board."""
    return board[row][column] if 0 <= row < len(board) and 0 <= column < len(board) else None


def unseen_board(last_move: str | None, asks_for: str, action: str = "[{}]") -> d.Display:
    """Return the display of a blind variant, which shows only the last move."""
    return d.display(
        d.note("This game is played from memory, without a board."),
        d.tracks({"Last move": last_move or "None yet"}),
        d.form("Move", action, d.text_field(asks_for, 10)),
    )
