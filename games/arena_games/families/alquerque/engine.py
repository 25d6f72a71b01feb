"""An alpha-beta search that values pieces, and holding them back so that they have moves left."""

from arena_games.engines import Level
from arena_games.engines.alpha_beta import State, bits
from arena_games.engines.captures import CapturesEngine, Capturing

_STRIDE = 6
_ROWS = [0b11111 << row * _STRIDE for row in range(5)]
_CELLS = sum(_ROWS)
_FORWARD = _STRIDE - 1, _STRIDE, _STRIDE + 1
_TO_GO = [_ROWS[1:], _ROWS[3::-1]]
"""For each seat, the rows from which a piece has one step left, then two, three and four."""
_STEP = 0.06


class _Alquerque(Capturing):
    def moves(self, state: State) -> list[int]:
        own, other, seat, _ = state
        empty, moves = _CELLS ^ own ^ other, self.urgent_moves(state)
        for step in _FORWARD:
            if seat:
                moves += [to | to >> step for to in bits(own << step & empty)]
            else:
                moves += [to | to << step for to in bits(own >> step & empty)]
        return moves

    def urgent_moves(self, state: State) -> list[int]:
        own, other, jumps = state[0], state[1], []
        empty = _CELLS ^ own ^ other
        for step in (1, *_FORWARD):
            if jumped := other & (own << step & empty >> step | own >> step & empty << step):
                jumps += [over << step | over | over >> step for over in bits(jumped)]
        return jumps

    def after(self, state: State, move: int) -> State:
        own, other, seat, left = state
        return other & ~move, own ^ move & ~other, 1 - seat, left - 1

    def placing(self, pieces: int, seat: int) -> float:
        one, two, three, four = _TO_GO[seat]
        return _STEP * (
            (pieces & one).bit_count()
            + 2 * (pieces & two).bit_count()
            + 3 * (pieces & three).bit_count()
            + 4 * (pieces & four).bit_count()
        )


ENGINE = CapturesEngine(
    tree=_Alquerque(),
    marks="RB",
    reference_budget=3,
    levels=tuple(map(Level, (8, 60, 200, 700, 3000, 12000))),
)
