from arena_games.rules.base import Rules
from arena_games.rules.marking import empty_cells


class WildTicTacToe(Rules):
    moves = {r"x ?[,:]? ?(-?\d+)": "[X {}]", r"o ?[,:]? ?(-?\d+)": "[O {}]"}

    def legal_moves(self) -> list[str]:
        return [f"[{mark} {cell}]" for cell in empty_cells(self.data["board"]) for mark in "XO"]
