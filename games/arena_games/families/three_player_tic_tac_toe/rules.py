from arena_games import display as d
from arena_games.rules.marking import Marking


class ThreePlayerTicTacToe(Marking):
    """Tic-tac-toe for three, as the library has it. It needs no correction."""

    marks = "ABC"

    def display(self, seat: int | None) -> d.Display:
        return d.display(*self.marked_board())
