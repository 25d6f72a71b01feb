"""An alpha-beta search that counts the stones which each side's road still needs."""

import math

from arena_games.engines import Level, Position, roads
from arena_games.engines.alpha_beta import AlphaBeta, State, Tree, bitboard, bits


class _SimpleTak(Tree):
    """Simple Tak's search tree. A state is the mover's stones and the other side's."""

    def __init__(self, size: int) -> None:
        self._size, self._cells = size, sum(roads.cells(size))

    def ending(self, state: State) -> float | None:
        own, other = self._needs(state)
        if other[0] == 0 or own[0] == 1:
            return 1 if other[0] else -1
        return 0 if sum(state) == self._cells else None

    def moves(self, state: State) -> list[int]:
        return list(bits(self._cells - sum(state)))

    def after(self, state: State, move: int) -> State:
        return state[1], state[0] | move

    def guess(self, state: State) -> float:
        return 0.9 * math.tanh(roads.lead(*self._needs(state)) / 4)

    def _needs(self, state: State) -> tuple[tuple[int, int], tuple[int, int]]:
        (own, other), size = state, self._size
        empty = self._cells ^ own ^ other
        return roads.stones_needed(size, own, empty), roads.stones_needed(size, other, empty)


class SimpleTakEngine(AlphaBeta):
    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        board, marks, seat = position.view["board"], position.view["marks"], position.seat
        tree, cells = _SimpleTak(len(board)), roads.cells(len(board))
        state = bitboard(board, marks[seat]), bitboard(board, marks[1 - seat])
        return tree, {move: tree.after(state, cells[int(move[1:-1])]) for move in position.legal}


ENGINE = SimpleTakEngine(levels=tuple(map(Level, (300, 12000))))
