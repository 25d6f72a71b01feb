"""Games in which a move takes a piece from one named square to another, as in [a2 a3]."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from arena_games import display as d
from arena_games.rules.base import Rules

FROM_THEN_TO = {r"\[([a-zA-Z]\d+) ?([a-zA-Z]\d+)\]": ["{0}", "{1}"]}


class Moving(Rules):
    last_squares: Sequence[str] = ()
    """The squares where the last move began and ended."""

    def step(self, action: str) -> None:
        turn = self.state.turn
        super().step(action)
        if self.state.turn != turn:
            self.last_squares = re.findall(r"[a-zA-Z]\d+", action)

    def pieces(
        self,
        rows: Sequence[Sequence[str]],
        marks: str,
        colours: Sequence[str] = (),
        *,
        flipped: bool,
    ) -> d.Part:
        """Return the board as a checkered grid for a display.

        `rows` run down to rank 1, and `marks` has each seat's letter. Pieces have the `colours`
        that the rules give them, or else show their letters.
        """
        way = -1 if flipped else 1
        files, ranks = ascii_lowercase[: len(rows)], range(len(rows), 0, -1)

        def square(mark: str, name: str) -> d.Item:
            owner = f"seat{marks.index(mark)}" if mark and mark in marks else ""
            text = mark if owner and not colours else ""
            return d.item(text, f"{owner} {'last' * (name in self.last_squares)}".strip())

        board = [
            [square(mark, f"{file}{rank}") for mark, file in zip(row, files, strict=True)][::way]
            for row, rank in zip(rows, ranks, strict=True)
        ]
        return d.grid(
            board[::way],
            key="{col}{row}",
            row_labels=ranks[::way],
            col_labels=files[::way],
            look="checkered",
            sides=colours or marks,
        )
