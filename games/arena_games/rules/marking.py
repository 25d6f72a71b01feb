"""Games in which a move names one empty cell by its number."""

from typing import ClassVar

from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat
from arena_games.rules.squares import holding


def empty_cells(board: list[list[str]], empty: str = "") -> list[int]:
    return [row * len(board) + column for row, column in holding(board, empty)]


class Marking(Rules):
    marks: ClassVar[str] = "OX"
    """Each seat's letter."""
    moves = {r"(?:(?:cell|square) ?)?(-?\d+)": "[{}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{cell}]" for cell in empty_cells(self.data["board"])]

    def marked_board(self) -> list[d.Part]:
        """Return the display parts for each seat's mark and for the board."""
        looks = {mark: d.item(mark, f"seat{seat}") for seat, mark in enumerate(self.marks)}
        return [
            d.tracks(by_seat(self.marks)),
            d.grid(
                ([looks.get(mark, "") for mark in row] for row in self.data["board"]),
                key="{number}",
            ),
        ]
