"""An alpha-beta search that values pieces which stand close together, away from the edge.

OpenSpiel ends the game differently, and its search is far weaker in the same time.
"""

import math
import random
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from itertools import product

from arena_games.engines import Level, Position
from arena_games.engines.alpha_beta import AlphaBeta, State, Tree, bitboard, bits

_SIZE, _STRIDE = 8, 9
_QUIET_MOVES = 60
"""The number of moves in a row without a capture that draws the game."""
_SPREAD, _GROUP, _ON_THE_EDGE, _PIECE, _SCALE = -7, -0.8, -0.5, 0.6, 12
_GRADING_POSITIONS = 5000
_PLACES = {1 << r * _STRIDE + c: (r, c) for r, c in product(range(_SIZE), repeat=2)}
_EDGE = sum(square for square, place in _PLACES.items() if {0, _SIZE - 1} & {*place})

_Line = tuple[int, list[list[tuple[int, int]]]]
"""The squares of a line, and for each count of pieces in it, every target and the path to it."""


@cache
def _lines_through(square: int) -> list[_Line]:
    row, column = _PLACES[square]

    def ray(down: int, right: int) -> list[int]:
        places = ((row + down * n, column + right * n) for n in range(1, _SIZE))
        return [1 << r * _STRIDE + c for r, c in places if 0 <= r < _SIZE and 0 <= c < _SIZE]

    lines = []
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        rays = ray(down, right), ray(-down, -right)
        by_count = [
            [(each[count - 1], sum(each[: count - 1])) for each in rays if 0 < count <= len(each)]
            for count in range(_SIZE + 1)
        ]
        lines.append((square + sum(map(sum, rays)), by_count))
    return lines


class _Shapes(dict[int, float]):
    """A cache of the score of each set of pieces. A set that is connected scores infinity."""

    def __missing__(self, pieces: int) -> float:
        groups, rest = 0, pieces
        while rest:
            group, grown = 0, rest & -rest
            while grown != group:
                group, wide = grown, grown | grown << 1 | grown >> 1
                grown = (wide | wide << _STRIDE | wide >> _STRIDE) & rest
            groups, rest = groups + 1, rest ^ group
        rows = columns = squares = 0
        for piece in bits(pieces):
            row, column = _PLACES[piece]
            rows, columns = rows + row, columns + column
            squares += row * row + column * column
        count = pieces.bit_count()
        radius = math.sqrt((squares * count - rows * rows - columns * columns) / count**2)
        self[pieces] = score = (
            _SPREAD * (radius - math.sqrt(count / math.tau))  # No set can be tighter than a disc.
            + _GROUP * groups
            + _ON_THE_EDGE * (pieces & _EDGE).bit_count()
            + _PIECE * count
            if groups > 1
            else math.inf
        )
        return score


class _LinesOfAction(Tree):
    """The search tree of Lines of Action.

    A state is the mover's pieces, the other side's, the mover's seat and the quiet moves made. A
    move has the bits of its two squares.
    """

    def __init__(self, seen_twice: Container[State]) -> None:
        self._seen_twice, self._shapes = seen_twice, _Shapes()

    def ending(self, state: State) -> float | None:
        if self._shapes[state[1]] == math.inf:
            return -1
        if self._shapes[state[0]] == math.inf:
            return 1
        return 0 if state[3] >= _QUIET_MOVES or state[:3] in self._seen_twice else None

    def moves(self, state: State) -> list[int]:
        own, other = state[:2]
        both = own | other
        return [
            piece | target
            for piece in bits(own)
            for line, by_count in _lines_through(piece)
            for target, path in by_count[(both & line).bit_count()]
            if not (target & own or path & other)
        ]

    def after(self, state: State, move: int) -> State:
        own, other, seat, quiet = state
        return other & ~move, own ^ move, 1 - seat, 0 if other & move else quiet + 1

    def guess(self, state: State) -> float:
        return 0.95 * math.tanh((self._shapes[state[0]] - self._shapes[state[1]]) / _SCALE)


def _square(name: str) -> int:
    return 1 << (_SIZE - int(name[1])) * _STRIDE + ord(name[0]) - ord("a")


def _state_of_key(key: str) -> State:
    """Return the position that the rules file under this key: its squares, then who moved last."""
    board, seat = [key[n * _SIZE : (n + 1) * _SIZE] for n in range(_SIZE)], 1 - int(key[-1])
    return bitboard(board, "OX"[seat]), bitboard(board, "XO"[seat]), seat


@dataclass(frozen=True, kw_only=True)
class LinesOfActionEngine(AlphaBeta):
    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        data, seat = position.imagine(random.Random(0)).rules.data, position.seat
        tree = _LinesOfAction(
            {_state_of_key(key) for key, n in data["rep_counter"].items() if n > 1}
        )
        own, other = (bitboard(data["board"], marks[seat]) for marks in ("OX", "XO"))
        state = own, other, seat, data["halfmove_clock"]
        return tree, {
            move: tree.after(state, _square(move[1:3]) | _square(move[3:5]))
            for move in position.legal
        }


ENGINE = LinesOfActionEngine(
    noise=4,
    levels=tuple(map(Level, (3, 10, 35, 120, 500, 2000, 4500, 12_000))),
    method=(
        f"Judged by a search of {_GRADING_POSITIONS:,} positions that values pieces close "
        "together. A blunder lowers its estimate of the score by 20 points in 100 or more."
    ),
    grading_budget=_GRADING_POSITIONS,
    blunder=0.4,
)
