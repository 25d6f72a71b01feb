from games.rules.base import Rules
from games.steps import View

_MARKS = ["B", "W"]
_PASS = "[pass]"


class Othello(Rules):
    moves = {
        r"\(?(-?\d+)(?: ?, ?| )(-?\d+)\)?": "[{}, {}]",
        r"(\d)(\d)": "[{}, {}]",
        r"pass|skip": _PASS,
    }

    def spell(self, text: str) -> str | None:
        """A seat with no placement must still answer, and whatever it says is a pass."""
        return super().spell(text) if self.data["valid_moves"] else _PASS

    def legal_moves(self) -> list[str]:
        return [f"[{row}, {col}]" for row, col in self.data["valid_moves"]] or [_PASS]

    def view(self, seat: int | None) -> View:
        return {
            "board": [row[:] for row in self.env.board],
            "marks": _MARKS,
            "scores": [self.data["black_count"], self.data["white_count"]],
        }
