from arena_games.rules.placing import Placing
from arena_games.steps import View


class ConnectFour(Placing):
    moves = {r"(?:col(?:umn)?:? ?)?(-?\d+)": "[col {}]"}

    def legal_moves(self) -> list[str] | None:
        if not self.env.is_open:
            return None
        return [f"[col {col}]" for col, mark in enumerate(self.data["board"][0]) if mark == "."]

    def view(self, seat: int | None) -> View:
        view: View = {"marks": ["X", "O"]}
        if self.env.is_open:
            view |= {"board": self.board(), "last_move": self.last_move}
        return view
