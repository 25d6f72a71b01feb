"""The reference bot for Connect Four: a shallow search that prefers the middle."""

import random

from arena_games.bots.choosing import best
from arena_games.steps import View

_WIN = 1000


def reference(view: View, rng: random.Random) -> str:
    """Play the best drop that a shallow search finds, preferring the middle columns.

    Each side's discs are one integer: a bit a cell, column by column, with a gap between.
    """
    board, mark = view["board"], view["marks"][view["turn"]]
    rows, columns = len(board), len(board[0])
    stride = rows + 1
    mine = theirs = 0
    for row, cells in enumerate(reversed(board)):
        for column, cell in enumerate(cells):
            mine |= (cell == mark) << column * stride + row
            theirs |= (cell not in ("", mark)) << column * stride + row
    middle_first = sorted(range(columns), key=lambda column: abs(2 * column - columns + 1))

    def drop(us: int, them: int, column: int, depth: int, floor: int, ceiling: int) -> int | None:
        """Return a drop's value by alpha-beta search, or None if the column is full."""
        height = ((us | them) >> column * stride & (1 << rows) - 1).bit_length()
        if height == rows:
            return None
        us |= 1 << column * stride + height
        for step in (1, stride - 1, stride, stride + 1):
            pairs = us & us >> step
            if pairs & pairs >> 2 * step:
                return _WIN + depth
        worth = None
        for reply in middle_first if depth else ():
            answer = drop(them, us, reply, depth - 1, -ceiling, -floor)
            if answer is not None:
                worth = -answer if worth is None else min(worth, -answer)
                ceiling = min(ceiling, worth)
                if ceiling <= floor:
                    break
        return worth or 0

    def worth(move: str) -> tuple[int | None, int]:
        column = int(move[5:-1])
        outcome = drop(mine, theirs, column, 4 if columns <= 7 else 3, -2 * _WIN, 2 * _WIN)
        return outcome, -(abs(2 * column - columns + 1) // 4)

    return best(view["legal"], worth, rng)
