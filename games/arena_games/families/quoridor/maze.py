"""The position in an OpenSpiel state. Sets of squares are bits, row by row from the top left."""

from typing import Any, NamedTuple

SIZE = 9
SPAN = 2 * SIZE - 1
"""The width of the grid of squares and gaps on which OpenSpiel numbers the walls."""
GOALS = ((1 << SIZE) - 1, (1 << SIZE) - 1 << SIZE * (SIZE - 1))

_OPEN = str.maketrans(" |-", "100")


class Maze(NamedTuple):
    pawns: tuple[int, int]
    """The number of each pawn's square."""
    walls_left: tuple[int, ...]
    open_right: int
    open_down: int

    def spread(self, start: int, goal: int) -> list[int]:
        """Return the squares within 0, 1, 2 and more steps of the start, until a goal is one."""
        right, down, within = self.open_right, self.open_down, [start]
        while not start & goal and len(within) < SIZE * SIZE:
            sideways = (start & right) << 1 | start >> 1 & right
            start |= sideways | (start & down) << SIZE | start >> SIZE & down
            within.append(start)
        return within

    def distance(self, seat: int) -> int:
        return len(self.spread(1 << self.pawns[seat], GOALS[seat])) - 1


def maze_of(state: Any) -> Maze:
    head, _, *lines = str(state).split("\n")
    rows, gaps = lines[:SPAN:2], lines[1:SPAN:2]
    squares = "".join([row[3:36:4] for row in rows])
    right = "|".join([row[5:36:4] for row in rows])
    down = "".join([gap[3:36:4] for gap in gaps])
    return Maze(
        (squares.index("0"), squares.index("@")),
        tuple(map(int, head.rpartition(":")[2].split(","))),
        int(right[::-1].translate(_OPEN), 2),
        int(down[::-1].translate(_OPEN), 2),
    )


def wall_of(action: int) -> tuple[int, str]:
    """Return the top left of the four squares that a wall touches, and h or v. A step has none."""
    y, x = divmod(action, SPAN)
    return y // 2 * SIZE + x // 2, "h" if y % 2 else "v" if x % 2 else ""
