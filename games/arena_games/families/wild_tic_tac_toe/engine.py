"""Perfect play of wild tic-tac-toe, in which the first player wins."""

import random

from arena_games.engines import Position
from arena_games.engines.alpha_beta import State, Tree, bitboard, bits
from arena_games.engines.exact import ExactSolver
from arena_games.engines.three_in_a_row import CELLS, cell, has_line

_SIGNS = {"X": 1, "O": -1}


class _Wild(Tree):
    """The search tree of wild tic-tac-toe.

    A state is the crosses and the noughts. A move is a cell's bit, negated for a nought.
    """

    def ending(self, state: State) -> float | None:
        return -1 if any(map(has_line, state)) else 0 if sum(state) == CELLS else None

    def moves(self, state: State) -> list[int]:
        return [sign * empty for empty in bits(CELLS - sum(state)) for sign in _SIGNS.values()]

    def after(self, state: State, move: int) -> State:
        crosses, noughts = state
        return (crosses | move, noughts) if move > 0 else (crosses, noughts | -move)


class WildSolver(ExactSolver):
    def states_after(self, position: Position) -> dict[str, State]:
        board = position.imagine(random.Random(0)).rules.data["board"]
        state = bitboard(board, "X"), bitboard(board, "O")
        return {
            move: self.tree.after(state, _SIGNS[move[1]] * cell(int(move[3])))
            for move in position.legal
        }


ENGINE = WildSolver(tree=_Wild())
