"""An alpha-beta search that values knights, and a little more those near the centre."""

from arena_games.engines import Level
from arena_games.engines.alpha_beta import State, bits
from arena_games.engines.captures import CapturesEngine, Capturing

_SQUARES = {(row, column): 1 << 9 * row + column for row in range(8) for column in range(8)}
_LEAPS = {
    bit: sum(to for (r, c), to in _SQUARES.items() if abs((r - row) * (c - column)) == 2)
    for (row, column), bit in _SQUARES.items()
}
_CENTRE = sum(bit for bit, leaps in _LEAPS.items() if leaps.bit_count() == 8)
_INSIDE = sum(bit for bit, leaps in _LEAPS.items() if leaps.bit_count() >= 6)


class _Crusade(Capturing):
    """Crusade's search tree. After a move, a state also has the square that was moved to."""

    def moves(self, state: State) -> list[int]:
        return _leaps(state[0], state[1]) + _leaps(state[0], ~(state[0] | state[1]))

    def urgent_moves(self, state: State) -> list[int]:
        """Return only the captures of the knight that has just moved.

        There are too many captures to follow them all.
        """
        return [knight | state[4] for knight in bits(_LEAPS[state[4]] & state[0])]

    def after(self, state: State, move: int) -> State:
        own, other, seat, left = state[:4]
        return other & ~move, own ^ move, 1 - seat, left - 1, move & ~own

    def placing(self, pieces: int, seat: int) -> float:
        return ((pieces & _CENTRE).bit_count() + (pieces & _INSIDE).bit_count()) / 16


def _leaps(knights: int, targets: int) -> list[int]:
    return [
        knight | to
        for knight in bits(knights)
        if (reached := _LEAPS[knight] & targets)
        for to in bits(reached)
    ]


ENGINE = CapturesEngine(
    tree=_Crusade(),
    marks="WB",
    reference_budget=3,
    levels=tuple(map(Level, (130, 330, 1500, 8000))),
)
