"""An alpha-beta search that values pieces, and hunts the last ones down before the turn limit.

OpenSpiel cannot play it, because there captures are forced and jumps are chained.
"""

import math
import random
from dataclasses import dataclass

from arena_games.engines import Level, Position
from arena_games.engines.alpha_beta import AlphaBeta, State, Tree, bitboard, bits

_SIZE, _STRIDE = 8, 9
_STEPS = _STRIDE - 1, _STRIDE + 1
_ROWS = [((1 << _SIZE) - 1) << row * _STRIDE for row in range(_SIZE)]
_CELLS, _CROWNING = sum(_ROWS), _ROWS[0] | _ROWS[-1]
_FAR_ROWS = [[sum(rows[:count]) for count in (3, 5)] for rows in (_ROWS, _ROWS[::-1])]
"""For each seat, the three and the five rows that are furthest from it."""
_MAN, _KING, _ADVANCED, _SCALE = 10, 14, 0.7, 40
_STEP_FROM_PREY = 0.008
"""The share of a lead that is lost for each step between a king and the nearest enemy."""
_TURNS_TO_TAKE_A_PIECE = 4
_GRADING_POSITIONS = 4000


class _Checkers(Tree):
    """The search tree of checkers.

    A state is the mover's pieces, the other side's, the kings, the mover's seat and the turns left.
    A move has the bits of its two squares, and of the one that it jumps. Seat 1 moves towards the
    higher bits.
    """

    def ending(self, state: State) -> float | None:
        own, other, kings, seat, turns_left = state
        empty = _CELLS ^ own ^ other
        up, down = (own, own & kings) if seat else (own & kings, own)
        for step in _STEPS:
            above, below = up << step, down >> step
            if (above | below | (above & other) << step | (below & other) >> step) & empty:
                return None if turns_left else 0
        return -1

    def moves(self, state: State) -> list[int]:
        own, other, kings, seat, _ = state
        empty, moves = _CELLS ^ own ^ other, self.urgent_moves(state)
        up, down = (own, own & kings) if seat else (own & kings, own)
        for step in _STEPS:
            moves += [to | to >> step for to in bits(up << step & empty)]
            moves += [to | to << step for to in bits(down >> step & empty)]
        return moves

    def urgent_moves(self, state: State) -> list[int]:
        own, other, kings, seat, _ = state
        empty, jumps = _CELLS ^ own ^ other, []
        up, down = (own, own & kings) if seat else (own & kings, own)
        for step in _STEPS:
            if taken := up << step & other & empty >> step:
                jumps += [over << step | over | over >> step for over in bits(taken)]
            if taken := down >> step & other & empty << step:
                jumps += [over << step | over | over >> step for over in bits(taken)]
        return jumps

    def after(self, state: State, move: int) -> State:
        own, other, kings, seat, turns_left = state
        target = move & ~(own | other)
        crowned = target if move & own & kings or target & _CROWNING else 0
        return (
            other & ~move,
            own & ~move | target,
            kings & ~move | crowned,
            1 - seat,
            turns_left - 1,
        )

    def guess(self, state: State) -> float:
        """Estimate the value from the lead in pieces.

        A lead counts for less as the turns in which to take every piece run out.
        """
        own, other, kings, seat, turns_left = state
        lead = _score(own, kings, seat) - _score(other, kings, 1 - seat)
        hunters, prey = (own, other) if lead > 0 else (other, own)
        lead /= 1 + _STEP_FROM_PREY * _distance(hunters & kings, prey)
        in_time = turns_left / (turns_left + _TURNS_TO_TAKE_A_PIECE * prey.bit_count())
        return 0.95 * in_time * math.tanh(lead / _SCALE)


def _score(pieces: int, kings: int, seat: int) -> float:
    men, (furthest, far) = pieces & ~kings, _FAR_ROWS[seat]
    return (
        _MAN * men.bit_count()
        + _KING * (pieces & kings).bit_count()
        + _ADVANCED * ((men & furthest).bit_count() + (men & far).bit_count())
    )


def _distance(hunters: int, prey: int) -> int:
    """Return the sum of each hunter's steps to the nearest prey."""
    total = 0
    while hunters := hunters & ~prey:
        total += hunters.bit_count()
        for step in _STEPS:
            prey |= (prey << step | prey >> step) & _CELLS
    return total


def _move(action: str) -> int:
    row, column, to_row, to_column = map(int, action[1:-1].split())
    start, end = row * _STRIDE + column, to_row * _STRIDE + to_column
    return 1 << start | 1 << end | (abs(row - to_row) == 2) << (start + end) // 2


@dataclass(frozen=True, kw_only=True)
class CheckersEngine(AlphaBeta):
    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        env, seat, tree = position.imagine(random.Random(0)).rules.env, position.seat, _Checkers()
        sides = bitboard(env.board, "r", "R"), bitboard(env.board, "b", "B")
        kings, turns_left = bitboard(env.board, "R", "B"), env.max_turns - env.state.turn
        state = sides[seat], sides[1 - seat], kings, seat, turns_left
        return tree, {move: tree.after(state, _move(move)) for move in position.legal}


ENGINE = CheckersEngine(
    reference_budget=20,
    levels=tuple(map(Level, (1000, 10_000))),
    method=(
        f"Judged by a search of {_GRADING_POSITIONS:,} positions that values pieces and the turns "
        "that are left. A blunder loses about as much as a piece is worth."
    ),
    grading_budget=_GRADING_POSITIONS,
    blunder=0.12,
)
