import re

from arena_games import display as d
from arena_games.families.dots_and_boxes.lines import COLUMNS, LINES, SIZE, across, down
from arena_games.rules.openspiel import OpenSpielRules
from arena_games.rules.squares import FROM_TO
from arena_games.steps import View

_SPAN = range(2 * SIZE + 1)
"""The rows or columns of the drawing. Dots are where two even ones cross."""
_ROW_LABELS = ["" if y % 2 else str(SIZE + 1 - y // 2) for y in _SPAN]


class DotsAndBoxes(OpenSpielRules):
    spiel_name = f"dots_and_boxes(num_rows={SIZE},num_cols={SIZE})"

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in Dots and Boxes, on {SIZE + 1} by {SIZE + 1} dots. Player 0 "
            "moves first.\n"
            "On your turn, draw a line between two dots that are side by side in a row or a "
            "column, as in [a1-b1] or [c2-c3]. Dot a1 is at the bottom left.\n"
            "If your line is the fourth side of a box, or of two, you take them, whoever drew the "
            "other sides, and you must move again.\n"
            "When every line is drawn, whoever has more boxes wins, and equal numbers draw. The "
            "board shows each box's owner as 0 or 1."
        )

    def spell(self, text: str) -> str | None:
        dots = re.fullmatch(FROM_TO, text.lower(), re.ASCII)
        return "[{}-{}]".format(*sorted(dots.groups())) if dots else None

    def name_of(self, action: int) -> str:
        return LINES[action]

    def why_not(self, move: str) -> str:
        if move[1:-1] in LINES:
            return "That line is already drawn."
        return "A line joins two dots of the board that are side by side."

    def why_ended(self, winner: int | None) -> str:
        return "Boxes were counted: {} for Player 0 and {} for Player 1.".format(*self._counts())

    def board(self, seat: int) -> str:
        drawn, owners = self._drawn(), self._owners()

        def mark(y: int, x: int) -> str:
            if line := _line_at(y, x):
                return ("---" if x % 2 else "|") if line in drawn else "   " if x % 2 else " "
            return f" {owners[y // 2][x // 2].strip('.'):1} " if y % 2 else "+"

        lines = (f"{_ROW_LABELS[y]:1} {''.join(mark(y, x) for x in _SPAN)}".rstrip() for y in _SPAN)
        counts = "Boxes: Player 0 has {}, and Player 1 has {}.".format(*self._counts())
        return "\n".join([f"  {'   '.join(COLUMNS)}", *lines, counts])

    def view(self, seat: int | None) -> View:
        return {"lines": self._drawn(), "boxes": self._owners()}

    def display(self, seat: int | None) -> d.Display:
        drawn, owners = self._drawn(), self._owners()

        def cell(y: int, x: int) -> d.Item:
            if line := _line_at(y, x):
                tone = "line" * (line in drawn) + " last" * (line == self.last_move)
                return d.item("", tone, key=line, name=f"{line}, {'drawn' if tone else 'free'}")
            if not y % 2:
                return d.item("", "dot")
            owner = owners[y // 2][x // 2]
            return "" if owner == "." else d.item("", f"seat{owner}")

        return d.display(
            d.grid(
                ([cell(y, x) for x in _SPAN] for y in _SPAN),
                row_labels=_ROW_LABELS,
                col_labels=("" if x % 2 else COLUMNS[x // 2] for x in _SPAN),
                look="lattice",
                sides=("", ""),
            ),
            d.scores({"Boxes": self._counts()}),
        )

    def _drawn(self) -> list[str]:
        return [LINES[action] for action in self.spiel.history()]

    def _owners(self) -> list[str]:
        """Return the rows of boxes from the top, with each one's seat or a full stop."""
        rows = str(self.spiel).split("\n")[1 : 2 * SIZE : 2]
        return [row[2::4].translate(str.maketrans("12 ", "01.")) for row in rows]

    def _counts(self) -> list[int]:
        return ["".join(self._owners()).count(str(seat)) for seat in self.seats]


def _line_at(y: int, x: int) -> str:
    return "" if y % 2 == x % 2 else (down if y % 2 else across)(y // 2, x // 2)
