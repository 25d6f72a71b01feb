"""Perfect play of reverse tic-tac-toe.

The game is a draw only if the first mark goes in the centre.
"""

import random

from arena_games.engines import Position
from arena_games.engines.alpha_beta import State, Tree, bitboard, bits
from arena_games.engines.exact import ExactSolver
from arena_games.engines.three_in_a_row import CELLS, cell, has_line


class _Reverse(Tree):
    """The search tree of reverse tic-tac-toe. A state is the mover's marks and the other side's."""

    def ending(self, state: State) -> float | None:
        own, other = state
        return 1 if has_line(other) else 0 if own | other == CELLS else None

    def moves(self, state: State) -> list[int]:
        return list(bits(CELLS ^ state[0] ^ state[1]))

    def after(self, state: State, move: int) -> State:
        return state[1], state[0] | move


class ReverseSolver(ExactSolver):
    def states_after(self, position: Position) -> dict[str, State]:
        rules, seat = position.imagine(random.Random(0)).rules, position.seat
        state = tuple(bitboard(rules.data["board"], rules.marks[side]) for side in (seat, 1 - seat))
        return {move: self.tree.after(state, cell(int(move[1]))) for move in position.legal}


ENGINE = ReverseSolver(tree=_Reverse())
