"""Connect Four for a search that only proves results, and so guesses nothing."""

from arena_games.engines.alpha_beta import State, Tree


class Tactics(Tree):
    """Connect Four's search tree, for proving wins and losses.

    A state is the mover's discs and the other side's, and then the cells that win for each. Each is
    one integer: a bit a cell, column by column from the bottom, with a gap between.
    """

    def __init__(self, rows: int, columns: int) -> None:
        self._stride = rows + 1
        self._columns = [((1 << rows) - 1) << column * self._stride for column in range(columns)]
        self._cells = sum(self._columns)
        self._bottom = sum(1 << column * self._stride for column in range(columns))
        order = sorted(range(columns), key=lambda column: abs(2 * column - columns + 1))
        self._middle_first = [self._columns[column] for column in order]

    def state(self, own: int, other: int) -> State:
        return own, other, self._completing(own), self._completing(other)

    def dropped(self, state: State, column: int) -> State:
        return self.after(state, self._playable(state) & self._columns[column])

    def ending(self, state: State) -> float | None:
        if state[1] & state[3]:
            return -1
        if not (playable := self._playable(state)):
            return 0
        return 1 if playable & state[2] else None

    def moves(self, state: State) -> list[int]:
        """Return the moves from the middle outwards, without those that lose at once."""
        playable = self._playable(state)
        if forced := playable & state[3]:
            playable = 0 if forced & forced - 1 else forced
        safe = playable & ~(state[3] >> 1)
        return [cell for column in self._middle_first if (cell := safe & column)]

    def after(self, state: State, move: int) -> State:
        return state[1], state[0] | move, state[3], self._completing(state[0] | move)

    def guess(self, state: State) -> float:
        return -1 if self._playable(state) & state[3] else 0

    def urgent_moves(self, state: State) -> list[int]:
        return self.moves(state) if self._playable(state) & state[3] else []

    def _playable(self, state: State) -> int:
        return ((state[0] | state[1]) + self._bottom) & self._cells

    def _completing(self, own: int) -> int:
        """Return the cells, empty or not, that make a line of four with three of these discs."""
        found = own << 1 & own << 2 & own << 3
        for step in (self._stride - 1, self._stride, self._stride + 1):
            before, after = own << step & own << 2 * step, own >> step & own >> 2 * step
            found |= before & (own << 3 * step | own >> step)
            found |= after & (own >> 3 * step | own << step)
        return found & self._cells
