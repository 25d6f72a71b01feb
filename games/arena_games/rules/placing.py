from arena_games.rules.base import Rules


class Placing(Rules):
    """A game in which a move fills one empty cell.

    It tracks the last move, as `textarena` does not.
    """

    last_move: list[int] | None = None
    """The row and column of the cell that was filled last."""

    def board(self) -> list[list[str]]:
        """Return a copy of the board, in which an empty cell is the empty string."""
        return [[mark.strip(".") for mark in row] for row in self.data["board"]]

    def step(self, action: str) -> None:
        state = self.env.state
        before = list(map(list, state.game_state["board"]))
        self.env.step(action)
        for row, marks in enumerate(state.game_state["board"]):
            if marks != before[row]:
                for col, old in enumerate(before[row]):
                    if old in ("", ".") and marks[col] not in ("", "."):
                        self.last_move = [row, col]
