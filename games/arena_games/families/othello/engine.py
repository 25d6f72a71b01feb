"""An alpha-beta search that values corners, safe edges and having moves.

OpenSpiel has the same rules on the main board, but its search is far weaker in the same time.
"""

import math
from dataclasses import dataclass

from arena_games.engines import Level, Position
from arena_games.engines.alpha_beta import AlphaBeta, State, Tree, bitboard, bits

_CORNER, _SAFE_EDGE, _INSIDE_A_CORNER, _NEXT_TO_A_CORNER = 22, 4, -13, -4
_MOVE, _OPEN_NEIGHBOUR, _SCALE = 2.5, -1, 70
_DISCS_COUNT_FROM = 12
"""The number of empty cells below which the count of discs matters more and more."""
_GRADING_POSITIONS = 3000


class _Othello(Tree):
    """Othello's search tree.

    A state is the mover's discs, the other's, and the mover's legal cells.
    """

    def __init__(self, size: int) -> None:
        self._stride = stride = size + 1
        self._steps = 1, stride - 1, stride, stride + 1
        self._cells = sum(((1 << size) - 1) << row * stride for row in range(size))
        inner = range(1, size - 1)
        self._edges = self._cells ^ sum(self.cell(row, column) for row in inner for column in inner)
        ends = (0, 1), (size - 1, size - 2)
        self._around_corners = [
            (self.cell(r, c), self.cell(in_r, in_c), self.cell(r, in_c) | self.cell(in_r, c))
            for r, in_r in ends
            for c, in_c in ends
        ]
        self._corners = sum(corner for corner, _, _ in self._around_corners)

    def cell(self, row: int, column: int) -> int:
        return 1 << row * self._stride + column

    def ending(self, state: State) -> float | None:
        own, other, moves = state
        if moves or self._playable(other, own):
            return None
        return (own.bit_count() > other.bit_count()) - (own.bit_count() < other.bit_count())

    def moves(self, state: State) -> list[int]:
        """Return the moves with the corners first, or [0] for a pass."""
        return [*bits(state[2] & self._corners), *bits(state[2] & ~self._corners)] or [0]

    def after(self, state: State, move: int) -> State:
        own, other, flipped = state[0], state[1], 0
        for step in self._steps:
            run, cell = 0, move << step
            while cell & other:
                run, cell = run | cell, cell << step
            if cell & own:
                flipped |= run
            run, cell = 0, move >> step
            while cell & other:
                run, cell = run | cell, cell >> step
            if cell & own:
                flipped |= run
        own, other = own | move | flipped, other ^ flipped
        return other, own, self._playable(other, own)

    def guess(self, state: State) -> float:
        own, other, moves = state
        empty, stride = self._cells ^ own ^ other, self._stride
        inside = beside = 0
        for corner, inside_it, next_to_it in self._around_corners:
            if corner & empty:
                inside, beside = inside | inside_it, beside | next_to_it
        disc = max(0, _DISCS_COUNT_FROM - empty.bit_count()) / 2

        def score(discs: int) -> float:
            corners = safe = discs & self._corners
            while safe and safe != (
                grown := (safe | safe << 1 | safe >> 1 | safe << stride | safe >> stride)
                & discs
                & self._edges
            ):
                safe = grown
            wide = discs | discs << 1 | discs >> 1
            return (
                _CORNER * corners.bit_count()
                + _SAFE_EDGE * safe.bit_count()
                + _INSIDE_A_CORNER * (discs & inside).bit_count()
                + _NEXT_TO_A_CORNER * (discs & beside).bit_count()
                + _OPEN_NEIGHBOUR * ((wide | wide << stride | wide >> stride) & empty).bit_count()
                + disc * discs.bit_count()
            )

        more_moves = moves.bit_count() - self._playable(other, own).bit_count()
        return 0.95 * math.tanh((score(own) - score(other) + _MOVE * more_moves) / _SCALE)

    def _playable(self, own: int, other: int) -> int:
        found = 0
        for step in self._steps:
            run = own << step & other
            while run:
                found |= (run := run << step)
                run &= other
            run = own >> step & other
            while run:
                found |= (run := run >> step)
                run &= other
        return found & (self._cells ^ own ^ other)


@dataclass(frozen=True, kw_only=True)
class OthelloEngine(AlphaBeta):
    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        board, marks, seat = position.view["board"], position.view["marks"], position.seat
        tree = _Othello(len(board))
        state = bitboard(board, marks[seat]), bitboard(board, marks[1 - seat])

        def cell(move: str) -> int:
            return 0 if move == "[pass]" else tree.cell(*map(int, move[1:-1].split(",")))

        return tree, {move: tree.after(state, cell(move)) for move in position.legal}


ENGINE = OthelloEngine(
    levels=tuple(map(Level, (80, 250, 800, 3000, 12_000))),
    method=(
        f"Judged by a search of {_GRADING_POSITIONS:,} positions that values corners and mobility, "
        "and is exact near the end. A blunder loses about as much as a corner is worth."
    ),
    grading_budget=_GRADING_POSITIONS,
    blunder=0.35,
)
