"""A position of Tak, which never changes. Its moves are in Portable Tak Notation."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from arena_games.steps import View

STEPS = {"+": (0, 1), "-": (0, -1), ">": (1, 0), "<": (-1, 0)}
FILES = "abcdefgh"
MOST_MOVES = 200
"""The number of moves after which the game ends and the flat stones are counted."""


@dataclass(frozen=True)
class Position:
    size: int
    stacks: tuple[str, ...]
    """The stack on each cell, from a1 along each rank.

    A stack is its owners from the bottom, and then S or C if the top is a wall or a capstone.
    """
    stones: tuple[int, ...]
    capstones: tuple[int, ...]
    ply: int = 0

    @classmethod
    def from_view(cls, view: View) -> "Position":
        stacks, stones, capstones = (tuple(view[key]) for key in ("stacks", "stones", "capstones"))
        return cls(view["size"], stacks, stones, capstones, view["ply"])

    @property
    def mover(self) -> int:
        return self.ply % 2

    def name(self, cell: int) -> str:
        return f"{FILES[cell % self.size]}{cell // self.size + 1}"

    def moves(self) -> Iterator[str]:
        kinds = [""] if self.ply < 2 else ["", "S"] * bool(self.stones[self.mover])
        kinds += ["C"] * bool(self.ply >= 2 and self.capstones[self.mover])
        for cell, stack in enumerate(self.stacks):
            if not stack:
                yield from (kind + self.name(cell) for kind in kinds)
            elif self.ply >= 2 and owner(stack) == self.mover:
                yield from self._spreads(cell)

    def after(self, move: str) -> "Position":
        """Return the position after a move, which must be one of `moves`."""
        stacks, stones, capstones = [*self.stacks], [*self.stones], [*self.capstones]
        if move[0].isdigit():
            cell = self._cell(move[1:3])
            pieces, top = _parts(stacks[cell])
            stacks[cell], carried = pieces[: -int(move[0])], pieces[-int(move[0]) :]
            reached = self._line(cell, move[3])[: len(move) - 4]
            for each, count in zip(reached, map(int, move[4:]), strict=True):
                stacks[each], carried = _parts(stacks[each])[0] + carried[:count], carried[count:]
            stacks[reached[-1]] += top
        else:
            whose = self.mover if self.ply >= 2 else 1 - self.mover
            stacks[self._cell(move[-2:])] = f"{whose}{move[:-2]}"
            (capstones if move[0] == "C" else stones)[whose] -= 1
        return Position(self.size, tuple(stacks), tuple(stones), tuple(capstones), self.ply + 1)

    def road_cells(self, seat: int) -> set[int]:
        ends = (str(seat), f"{seat}C")
        return {cell for cell, stack in enumerate(self.stacks) if stack.endswith(ends)}

    def longest_span(self, seat: int) -> int:
        """Return the most ranks or files that one group of the seat's stones reaches across."""
        left, longest = self.road_cells(seat), 0
        while left:
            group = [left.pop()]
            for cell in group:
                near = {line[0] for way in STEPS if (line := self._line(cell, way))} & left
                left -= near
                group += near
            ranks, files = zip(*(divmod(cell, self.size) for cell in group), strict=True)
            longest = max(longest, len({*ranks}), len({*files}))
        return longest

    def flats(self, seat: int) -> int:
        return sum(stack.endswith(str(seat)) for stack in self.stacks)

    def road_winner(self) -> int | None:
        """Return the seat that has a road, if any.

        If both have one, the seat that moved last wins.
        """
        roads = [
            seat for seat in (1 - self.mover, self.mover) if self.longest_span(seat) == self.size
        ]
        return roads[0] if roads else None

    def is_played_out(self) -> bool:
        return all(self.stacks) or any(self.stones[n] + self.capstones[n] == 0 for n in (0, 1))

    def _spreads(self, cell: int) -> Iterator[str]:
        pieces, top = _parts(self.stacks[cell])
        for way in STEPS:
            tops = [_parts(self.stacks[each])[1] for each in self._line(cell, way)]
            free = next((n for n, kind in enumerate(tops) if kind), len(tops))
            may_flatten = top == "C" and tops[free : free + 1] == ["S"]
            for carried in range(1, min(len(pieces), self.size) + 1):
                for drops in _splits(carried):
                    if len(drops) <= free or (may_flatten and drops[free:] == "1"):
                        yield f"{carried}{self.name(cell)}{way}{drops}"

    def _cell(self, name: str) -> int:
        return FILES.index(name[0]) + (int(name[1]) - 1) * self.size

    def _line(self, cell: int, way: str) -> list[int]:
        return _line(self.size, cell, way)


def owner(stack: str) -> int:
    return int(_parts(stack)[0][-1])


def _parts(stack: str) -> tuple[str, str]:
    return (stack[:-1], stack[-1]) if stack.endswith(("S", "C")) else (stack, "")


@cache
def _line(size: int, cell: int, way: str) -> list[int]:
    """Return the cells from this one to the edge in one direction, not counting this one."""
    (rank, file), (right, up) = divmod(cell, size), STEPS[way]
    places = ((file + right * n, rank + up * n) for n in range(1, size))
    return [x + y * size for x, y in places if 0 <= x < size and 0 <= y < size]


@cache
def _splits(count: int) -> list[str]:
    """Return every way to drop `count` stones, with at least one on each cell."""
    return (
        [f"{n}{rest}" for n in range(count, 0, -1) for rest in _splits(count - n)]
        if count
        else [""]
    )
