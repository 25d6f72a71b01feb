"""Games in which a move names one empty cell by its number."""

from arena_games.rules.base import Rules
from arena_games.rules.squares import holding


def empty_cells(board: list[list[str]], empty: str = "") -> list[int]:
    return [row * len(board) + column for row, column in holding(board, empty)]


class Marking(Rules):
    moves = {r"(?:(?:cell|square) ?)?(-?\d+)": "[{}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{cell}]" for cell in empty_cells(self.data["board"])]
