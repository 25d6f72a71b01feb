from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.marking import empty_cells


class WildTicTacToe(Rules):
    moves = {r"x ?[,:]? ?(-?\d+)": "[X {}]", r"o ?[,:]? ?(-?\d+)": "[O {}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{mark} {cell}]" for cell in empty_cells(self.data["board"]) for mark in "XO"]

    def display(self, seat: int | None) -> d.Display:
        return d.display(
            d.grid(self.data["board"], "A cell, then a mark", key="{number}"),
            picks={r"\[(\w) (\d)\]": ["{1}", "{0}"]},
        )
