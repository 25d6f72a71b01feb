"""An alpha-beta search that values pieces, and above all those with a clear run to the far row.

OpenSpiel cannot play it, because there a piece may step diagonally without capturing.
"""

import math
import random
import re
from dataclasses import dataclass

from arena_games.engines import Level, Position
from arena_games.engines.alpha_beta import AlphaBeta, State, Tree, bitboard, bits

_PIECE, _ADVANCED, _FREE_STEP, _SCALE = 10, 1, 1, 35
_CLEAR_RUN, _STEP_TO_GO = 34, -4
_GRADING_POSITIONS = 4000


class _Breakthrough(Tree):
    """Breakthrough's search tree.

    A state is the mover's pieces, the other side's, and the mover's seat. A move has the bits of
    its two squares. Seat 0 moves towards the higher bits.
    """

    def __init__(self, size: int) -> None:
        self._size, self._stride = size, size + 1
        rows = [((1 << size) - 1) << row * self._stride for row in range(size)]
        self._cells, self._homes = sum(rows), (rows[0], rows[-1])
        self._far_halves = sum(rows[(size + 1) // 2 :]), sum(rows[: size // 2])
        self._doublings = [self._stride << n for n in range((size - 1).bit_length())]

    def square(self, name: str) -> int:
        return 1 << (int(name[1:]) - 1) * self._stride + ord(name[0]) - ord("a")

    def ending(self, state: State) -> float | None:
        own, other, seat = state
        if other & self._homes[seat] or not (targets := self._targets(own, other, seat)):
            return -1
        return 1 if targets & self._homes[1 - seat] else None

    def moves(self, state: State) -> list[int]:
        return self._moves(state[0], state, with_steps=True)

    def after(self, state: State, move: int) -> State:
        own, other, seat = state
        return other & ~move, own ^ move, 1 - seat

    def guess(self, state: State) -> float:
        own, other, seat = state
        if self._is_about_to_lose(state):
            return -1
        lead = self._score(own, other, seat) - self._score(other, own, 1 - seat)
        return 0.95 * math.tanh(lead / _SCALE)

    def urgent_moves(self, state: State) -> list[int]:
        if self._is_about_to_lose(state):  # Only the home row can take the piece, or dodge it.
            return self._moves(state[0] & self._homes[state[2]], state, with_steps=True)
        return self._moves(state[0], state, with_steps=False)

    def _is_about_to_lose(self, state: State) -> bool:
        own, other, seat = state
        return bool(self._targets(other, own, 1 - seat) & self._homes[seat])

    def _targets(self, own: int, other: int, seat: int) -> int:
        ahead = own >> self._stride if seat else own << self._stride
        return ahead & (self._cells ^ own ^ other) | (ahead << 1 | ahead >> 1) & other

    def _moves(self, movers: int, state: State, *, with_steps: bool) -> list[int]:
        own, other, seat = state
        stride, moves = self._stride, []
        empty = self._cells ^ own ^ other if with_steps else 0
        for step, targets in ((stride - 1, other), (stride + 1, other), (stride, empty)):
            if found := (movers >> step if seat else movers << step) & targets:
                moves += [to | (to << step if seat else to >> step) for to in bits(found)]
        return moves

    def _score(self, own: int, other: int, seat: int) -> float:
        stride = self._stride
        guarded = other << stride if seat else other >> stride
        for shift in self._doublings:
            guarded |= guarded << shift if seat else guarded >> shift
        ahead = own >> stride if seat else own << stride
        score = (
            _PIECE * own.bit_count()
            + _ADVANCED * (own & self._far_halves[seat]).bit_count()
            + _FREE_STEP * (ahead & ~(own | other)).bit_count()
        )
        if runners := own & ~(guarded | guarded << 1 | guarded >> 1):
            row = ((runners & -runners if seat else runners).bit_length() - 1) // stride
            score += _CLEAR_RUN + _STEP_TO_GO * (row if seat else self._size - 1 - row)
        return score


@dataclass(frozen=True, kw_only=True)
class BreakthroughEngine(AlphaBeta):
    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        board, seat = position.imagine(random.Random(0)).rules.data["board"], position.seat
        tree = _Breakthrough(len(board))
        state = bitboard(board, "WB"[seat]), bitboard(board, "BW"[seat]), seat
        return tree, {
            move: tree.after(state, sum(map(tree.square, re.findall(r"[a-z]\d+", move))))
            for move in position.legal
        }


ENGINE = BreakthroughEngine(
    noise=2.5,
    levels=tuple(map(Level, (3, 10, 40, 250, 1500, 12_000))),
    method=(
        f"Judged by a search of {_GRADING_POSITIONS:,} positions that values pieces and clear runs "
        "to the far row. A blunder loses about as much as two pieces are worth."
    ),
    grading_budget=_GRADING_POSITIONS,
    blunder=0.45,
)
