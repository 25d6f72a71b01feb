from arena_games import display as d
from arena_games.families.go import points
from arena_games.families.go.points import KOMI, PASS, SIZE
from arena_games.rules.openspiel import OpenSpielRules
from arena_games.steps import View

_COLUMNS = "abcdefghj"
_ROWS = range(SIZE, 0, -1)
_SIDES = ("Black", "White")
_MOST_MOVES = 162


class Go(OpenSpielRules):
    spiel_name = f"go(board_size={SIZE},komi={KOMI},max_game_length={_MOST_MOVES})"
    moves = {
        r"(?:(?:play|black|white|[bw]) )?([a-z]) ?[-,]? ?(\d{1,2})": "[{}{}]",
        "pass": "[pass]",
    }

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in Go, playing {_SIDES[seat]} ({'XO'[seat]}) on a {SIZE} by "
            f"{SIZE} board. Black moves first.\n"
            "On your turn, put a stone on an empty point, as in [e5], or [pass]. The columns are "
            "a to j, without i, and row 1 is at the bottom.\n"
            "Stones of one colour that are joined along the lines form a group, and the empty "
            "points beside it are its liberties. When you fill the last liberty of an opposing "
            "group, it is captured and removed. You may not leave your own group with no liberty, "
            "unless the move captures.\n"
            "Ko: you may not at once take back a single stone if that restores the board to what "
            "it was before your opponent's move. Any other stone that brings back an earlier "
            "board ends the game in a draw.\n"
            f"The game ends after two passes in a row, or after {_MOST_MOVES} moves. Each side "
            "scores its stones on the board, and the empty regions that touch only its stones. "
            f"White adds a komi of {KOMI}, and the higher score wins. Captures score nothing, and "
            "every stone on the board counts as alive, so capture dead stones before you pass."
        )

    def name_of(self, action: int) -> str:
        return "pass" if action == PASS else f"{_COLUMNS[action % SIZE]}{action // SIZE + 1}"

    def why_not(self, move: str) -> str:
        named = {f"[{self.name_of(action)}]": bit for action, bit in enumerate(points.BITS)}
        if move not in named:
            return f"The columns are a to j, without i, and the rows are 1 to {SIZE}."
        if named[move] & sum(points.stones_of(self.spiel)):
            return "That point has a stone on it."
        return "A stone there would have no liberty, or would retake a ko at once."

    def take(self, action: int) -> None:
        seat = self.to_move
        before = points.stones_of(self.spiel)[1 - seat]
        super().take(action)
        if taken := (before ^ points.stones_of(self.spiel)[1 - seat]).bit_count():
            stones = "1 stone" if taken == 1 else f"{taken} stones"
            self.describe(f"Player {seat} captured {stones} with {self.last_move}.")

    def why_ended(self, winner: int | None) -> str:
        if winner is None:
            return "An earlier board was repeated, which is a draw."
        black, white = points.areas(*points.stones_of(self.spiel))
        return (
            f"Player {winner} won by {abs(black - white - KOMI)}. Black has {black} points, and "
            f"White has {white} and a komi of {KOMI}."
        )

    def board(self, seat: int) -> str:
        lines = (f"{n}  {' '.join(row)}" for n, row in zip(_ROWS, self._rows(), strict=True))
        played = f"Moves played: {self.spiel.move_number()} of at most {_MOST_MOVES}."
        return "\n".join([f"   {' '.join(_COLUMNS)}", *lines, played])

    def view(self, seat: int | None) -> View:
        played = self.spiel.move_number()
        return {"board": self._rows(), "last_move": self.last_move, "moves": played}

    def display(self, seat: int | None) -> d.Display:
        def stone(mark: str, point: str) -> d.Item:
            is_last = point == self.last_move
            tone = f"seat{'XO'.find(mark)}{' last' * is_last}"
            return "" if mark == "." else d.item("•" * is_last, tone)

        rows = [
            [stone(mark, f"{column}{number}") for column, mark in zip(_COLUMNS, row, strict=True)]
            for number, row in zip(_ROWS, self._rows(), strict=True)
        ]
        facts = {"Last move": self.last_move or "None yet", "White's komi": KOMI}
        return d.display(
            d.grid(
                rows,
                key="{col}{row}",
                row_labels=_ROWS,
                col_labels=_COLUMNS,
                look="crossings",
                sides=_SIDES,
            ),
            d.tracks(facts | {"Moves": (self.spiel.move_number(), _MOST_MOVES)}),
            d.note("Every stone on the board counts, so capture dead stones before you pass."),
        )

    def _rows(self) -> list[str]:
        return [row.replace("+", ".") for row in points.rows_of(self.spiel)]
