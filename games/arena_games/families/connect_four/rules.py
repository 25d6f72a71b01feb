from arena_games import display as d
from arena_games.rules.placing import Placing
from arena_games.rules.squares import unseen_board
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

    def display(self, seat: int | None) -> d.Display | None:
        if self.env.is_open:
            return None
        last = f"Move {self.state.turn}: column {self.last_move[1]}" if self.last_move else ""
        return unseen_board(last, f"A column from 0 to {self.env.num_cols - 1}", "[col {}]")
