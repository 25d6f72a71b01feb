from arena_games.rules.base import Rules


class Placing(Rules):
    """A game in which a move fills one empty cell. The library does not remember which."""

    last_move: list[int] | None = None
    """[row, column]"""

    def board(self) -> list[list[str]]:
        """A copy, in which an empty cell is the empty string."""
        return [[mark.strip(".") for mark in row] for row in self.data["board"]]

    def step(self, action: str) -> None:
        before = self.board()
        super().step(action)
        for row, marks in enumerate(self.board()):
            for col, mark in enumerate(marks):
                if mark and not before[row][col]:
                    self.last_move = [row, col]
