"""An alpha-beta search that values a worker's height, its ways up, and room around it."""

import math
import random
from functools import cache

from arena_games.engines import Level, Position
from arena_games.engines.alpha_beta import AlphaBeta, State, Tree, bits

_SQUARES = {(row, column): 1 << 5 * row + column for row in range(5) for column in range(5)}
_BUILD = len(_SQUARES)
"""The shift of the building's bit in a move. The lower bits are the worker's two squares."""
_FIRST_FLOOR, _SECOND_FLOOR, _WAY_UP, _ROOM, _SCALE = 1.0, 1.6, 0.35, 0.06, 5


class _Santorini(Tree):
    """Santorini's search tree.

    A state is the mover's workers, the other side's, and then the squares that are at least one,
    two, three and four levels high.
    """

    def ending(self, state: State) -> float | None:
        own, other, _, two, three, domes = state
        if other & three:
            return -1
        return 1 if _around(own & two) & three & ~domes else None

    def moves(self, state: State) -> list[int]:
        own, other, one, two, three, domes = state
        moves: list[int] = []
        for worker in bits(own):
            taken = own ^ worker | other | domes
            too_high = 0 if worker & two else three if worker & one else two
            for to in bits(_around(worker) & ~(taken | too_high)):
                builds = [worker | to | at << _BUILD for at in bits(_around(to) & ~taken)]
                moves = builds + moves if to & one else moves + builds
        return moves

    def after(self, state: State, move: int) -> State:
        own, other, one, two, three, domes = state
        at, own = move >> _BUILD, own ^ move % (1 << _BUILD)
        return other, own, one | at, two | at & one, three | at & two, domes | at & three

    def guess(self, state: State) -> float:
        own, other, one, two, three, domes = state
        free = ~(own | other | domes)

        def score(workers: int) -> float:
            low, high = workers & one & ~two, workers & two
            ways_up = (
                (_around(workers & ~one) & one & ~two & free).bit_count()
                + 2 * (_around(low) & two & ~three & free).bit_count()
                + 3 * (_around(high) & two & free).bit_count()
            )
            return (
                _FIRST_FLOOR * (workers & one).bit_count()
                + _SECOND_FLOOR * high.bit_count()
                + _WAY_UP * math.sqrt(ways_up)
                + _ROOM * (_around(workers) & free).bit_count()
            )

        return 0.9 * math.tanh((score(own) - score(other)) / _SCALE)


@cache
def _around(squares: int) -> int:
    """Return the neighbours of these squares, of which there are at most two."""
    own = [place for place, bit in _SQUARES.items() if bit & squares]
    return sum(
        bit for place, bit in _SQUARES.items() if any(0 < math.dist(place, at) < 2 for at in own)
    )


class SantoriniEngine(AlphaBeta):
    def moves_of(self, position: Position) -> tuple[Tree, dict[str, State]]:
        board, tree = position.imagine(random.Random(0)).rules.data["board"], _Santorini()
        state = [0] * 6
        for (row, column), bit in _SQUARES.items():
            height, worker = board[row][column]
            if worker:
                state[worker[0] != position.seat] |= bit
            for level in range(height):
                state[2 + level] |= bit

        def after(move: str) -> State:
            start, to, at = (
                _SQUARES[ord(move[n]) - ord("A"), int(move[n + 1]) - 1] for n in (3, 5, 7)
            )
            return tree.after(tuple(state), start | to | at << _BUILD)

        return tree, {move: after(move) for move in position.legal}


ENGINE = SantoriniEngine(reference_budget=3, levels=tuple(map(Level, (140, 280, 900, 3000))))
