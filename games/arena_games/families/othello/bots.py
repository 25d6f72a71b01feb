"""The reference bot for Othello: two moves deep, valuing corners, edges and mobility."""

import random
from itertools import product

from arena_games.bots.choosing import best
from arena_games.steps import View

Cell = tuple[int, int]
Discs = dict[Cell, int]
"""The discs by cell, with 1 for the bot's and -1 for the opponent's."""

_DIRECTIONS = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
_WORTH = {(0, 0): 40, (0, 1): -8, (1, 1): -15, (0, 2): 5, (1, 2): 0, (2, 2): 0}
"""A cell's value by its distances from the nearest edges. Cells beside a corner give it away."""
_MOBILITY = 3
"""The worth of each move that the opponent is denied."""


def reference(view: View, rng: random.Random) -> str:
    if len(view["legal"]) == 1:
        return str(view["legal"][0])
    board, mine = view["board"], view["marks"][view["turn"]]
    cells = list(product(range(len(board)), range(len(board))))
    discs = {(r, c): 1 if board[r][c] == mine else -1 for r, c in cells if board[r][c]}
    weights = {}
    for cell in cells:
        near, far = sorted(min(index, len(board) - 1 - index, 2) for index in cell)
        weights[cell] = _WORTH[near, far] if len(cells) - len(discs) > 2 else 1

    def gain(cell: Cell, flips: list[Cell]) -> int:
        return weights[cell] + sum(max(weights[flipped], 0) for flipped in flips)

    def worth(move: str) -> int:
        row, column = map(int, move[1:-1].split(","))
        flips = _flips(discs, (row, column), 1)
        after = discs | dict.fromkeys([(row, column), *flips], 1)
        replies = [(cell, _flips(after, cell, -1)) for cell in cells if cell not in after]
        answers = [gain(*reply) for reply in replies if reply[1]]
        return gain((row, column), flips) - max(answers, default=0) - _MOBILITY * len(answers)

    return best(view["legal"], worth, rng)


def _flips(discs: Discs, cell: Cell, side: int) -> list[Cell]:
    flips = []
    for down, right in _DIRECTIONS:
        run, at = [], (cell[0] + down, cell[1] + right)
        while discs.get(at) == -side:
            run.append(at)
            at = at[0] + down, at[1] + right
        if discs.get(at) == side:
            flips += run
    return flips
