from typing import Any

from arena_games import display as d
from arena_games.rules.puzzle import CELL, GAP, Puzzle, parts
from arena_games.rules.squares import holding
from arena_games.textarena_compat.ta.envs.Crosswords.env import CrosswordsEnv


class Env(CrosswordsEnv):
    word_data: list[dict[str, Any]]

    def _generate_board(self) -> Any:
        self.word_data = [
            entry for entry in map(_with_fair_clues, self.word_data) if entry["clues"]
        ]
        while True:
            grid, placed, clues = super()._generate_board()
            # The library pairs clues with places by position, so one unplaced word shifts them.
            if len(placed) == self.num_words:
                letters = sum(cell != "." for row in grid for cell in row)
                self.state.max_turns = max(self.max_turns, letters)
                return grid, placed, clues


def _with_fair_clues(entry: dict[str, Any]) -> dict[str, Any]:
    word = entry["word"].lower()
    can_be_entered = word.isascii() and word.isalpha()
    clues = {
        key: clue
        for key, clue in entry["clues"].items()
        if can_be_entered and word not in clue.lower() and f"({len(word)} letters)" in clue
    }
    return entry | {"clues": clues}


class Crosswords(Puzzle):
    env_class = Env
    moves = {rf"{CELL}{GAP}([a-z])": "[{} {} {}]"}
    addendum = (
        "Each clue ends with the row, column and direction of its word. "
        "A wrong letter is an invalid move, and two of those in a row end the game."
    )
    keeps_progress = True

    def refusal_reveals(self, action: str) -> bool:
        row, column = map(int, parts(action)[:2])
        board = self.data["board"]
        return row < len(board) and board[row][column : column + 1] == ["_"]

    def display(self, seat: int | None) -> d.Display:
        board = self.data["board"]
        used = list(holding(board, *{mark for row in board for mark in row} - {"."}))
        rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*used, strict=True))
        looks = {".": d.item("", "wall"), "_": ""}
        cells = [[looks.get(mark, mark) for mark in row] for row in board]
        self.mark_wrong_entry(cells)
        clues = [
            [f"{row}, {column} {way}", self.data["clues"][word].strip()]
            for word, (row, column, way) in self.data["placed_words"].items()
        ]
        return d.display(
            d.table(["Row, column", "Clue"], clues),
            d.grid(
                ([cells[row][at] for at in columns] for row in rows),
                row_labels=rows,
                col_labels=columns,
            ),
            d.form(
                "Write",
                "[{} {} {}]",
                d.number_field("Row", rows[0], rows[-1]),
                d.number_field("Column", columns[0], columns[-1]),
                d.text_field("Letter", 1),
                cells=1,
            ),
        )
