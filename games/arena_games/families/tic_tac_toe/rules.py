from itertools import chain

from arena_games.rules.placing import Placing
from arena_games.steps import View


class TicTacToe(Placing):
    moves = {r"(?:(?:cell|square) ?)?(-?\d+)": "[{}]"}

    def legal_moves(self) -> list[str]:
        marks = chain.from_iterable(self.data["board"])
        return [f"[{cell}]" for cell, mark in enumerate(marks) if not mark]

    def view(self, seat: int | None) -> View:
        return {"board": self.board(), "marks": ["O", "X"], "last_move": self.last_move}
