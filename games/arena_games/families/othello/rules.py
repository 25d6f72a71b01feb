from arena_games.rules.placing import Placing
from arena_games.steps import View

_MARKS = ["B", "W"]
_PASS = "[pass]"


class Othello(Placing):
    idle_moves = ("[pass]",)
    moves = {
        r"\(?(-?\d+)(?: ?, ?| )(-?\d+)\)?": "[{}, {}]",
        r"(\d)(\d)": "[{}, {}]",
        r"pass|skip": _PASS,
    }

    def spell(self, text: str) -> str | None:
        """Read a move.

        A seat with no placement must still answer, and whatever it says is a pass.
        """
        return super().spell(text) if self.data["valid_moves"] else _PASS

    def legal_moves(self) -> list[str]:
        return [f"[{row}, {col}]" for row, col in self.data["valid_moves"]] or [_PASS]

    def board(self) -> list[list[str]]:
        return [row[:] for row in self.env.board]

    def view(self, seat: int | None) -> View:
        return {
            "board": self.board(),
            "last_move": self.last_move,
            "marks": _MARKS,
            "scores": [self.data["black_count"], self.data["white_count"]],
        }
