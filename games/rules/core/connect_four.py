from games.rules.base import Rules
from games.steps import View


class ConnectFour(Rules):
    moves = {r"(?:col(?:umn)?:? ?)?(-?\d+)": "[col {}]"}

    def legal_moves(self) -> list[str] | None:
        if not self.env.is_open:
            return None
        return [f"[col {col}]" for col, mark in enumerate(self.data["board"][0]) if mark == "."]

    def view(self, seat: int | None) -> View:
        view: View = {"marks": ["X", "O"]}
        if self.env.is_open:
            view["board"] = [[mark.strip(".") for mark in row] for row in self.data["board"]]
        return view
