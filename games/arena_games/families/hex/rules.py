from string import ascii_lowercase

from arena_games import display as d
from arena_games.rules.openspiel import OpenSpielRules
from arena_games.steps import View

_SIDES = ("Red", "Blue")
_EDGES = ("the top and bottom edges", "the left and right edges")
_MARKS = str.maketrans("xo", "RB", " ")


class Hex(OpenSpielRules):
    spiel_name = "hex(board_size={board_size},swap=true)"
    moves = {
        r"(?:play )?([a-z]) ?[-,]? ?(\d{1,2})": "[{}{}]",
        r"swap(?:[- ]pieces)?": "[swap]",
    }

    def prompt(self, seat: int) -> str:
        size = len(self._rows())
        return (
            f"You are Player {seat} in Hex, playing {_SIDES[seat]} ({'RB'[seat]}) on a board of "
            f"{size} by {size} hexagons. Red moves first.\n"
            "On your turn, put a stone on an empty cell, by its column and row, as in [c2]. Stones "
            "never move. Red wins by joining the top row to the bottom row with a chain of red "
            "stones. Blue wins by joining the left column to the right column with blue ones. "
            "There are no draws.\n"
            "A cell touches up to six others: c2 touches b2 and d2 in its row, c1 and d1 in the "
            "row above, and b3 and c3 in the row below.\n"
            "As its first move only, Blue may [swap]. The red stone is then removed, and a blue "
            "one is put where its row and column are exchanged, so c2 becomes b3. Red moves next."
        )

    def why_not(self, move: str) -> str:
        if move == "[swap]":
            return "Only the second move of the game may be a swap."
        return "That is not an empty cell of the board."

    def why_ended(self, winner: int | None) -> str:
        return f"Player {winner} joined {_EDGES[winner or 0]}."

    def board(self, seat: int) -> str:
        rows = self._rows()
        lines = (f"{' ' * n}{n + 1:2} {' '.join(row)}" for n, row in enumerate(rows))
        return "\n".join([f"  {' '.join(ascii_lowercase[: len(rows)])}", *lines])

    def view(self, seat: int | None) -> View:
        return {"board": self._rows(), "last_move": self.last_move}

    def display(self, seat: int | None) -> d.Display:
        def stone(mark: str, cell: str) -> d.Item:
            tone = f"seat{'RB'.find(mark)}{' last' * (cell == self.last_move)}"
            return "" if mark == "." else d.item("", tone)

        rows = [
            [stone(mark, f"{ascii_lowercase[column]}{number}") for column, mark in enumerate(row)]
            for number, row in enumerate(self._rows(), 1)
        ]
        return d.display(
            d.grid(
                rows,
                key="{col}{row}",
                row_labels=range(1, len(rows) + 1),
                col_labels=ascii_lowercase[: len(rows)],
                look="hexagons",
                sides=_SIDES,
            ),
            d.note(f"Red joins {_EDGES[0]}, and Blue {_EDGES[1]}."),
        )

    def _rows(self) -> list[str]:
        return str(self.spiel).translate(_MARKS).split()
