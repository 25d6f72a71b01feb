"""The solver of 2048, which looks two slides ahead and keeps its tiles in order.

It is a rule of thumb that reaches 2048 only some of the time, so it grades no moves.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from arena_games.bots.choosing import best
from arena_games.engines import Engine, Position

Line = tuple[int, ...]
"""A row or column, with each tile as its power of two and 0 for an empty cell."""
Board = tuple[Line, ...]

_ROOM = 60
"""What an empty cell is worth, against the disorder of a line."""


@lru_cache(maxsize=2**15)
def _slid(line: Line) -> Line:
    tiles, merged = [tile for tile in line if tile], []
    while tiles:
        first = tiles.pop(0)
        merged.append(tiles.pop(0) + 1 if tiles[:1] == [first] else first)
    return *merged, *[0] * (len(line) - len(merged))


@lru_cache(maxsize=2**15)
def _line_worth(line: Line) -> int:
    """Return the score of a row or column.

    A line is good if it has room, or could make some, and if it only rises or only falls.
    """
    rises = [second**3 - first**3 for first, second in pairwise(line)]
    disorder = min(sum(max(0, rise) for rise in rises), sum(max(0, -rise) for rise in rises))
    return _ROOM * (line.count(0) + _slid(line).count(0)) - 2 * disorder


def _turned(board: Board) -> Board:
    return tuple(zip(*board, strict=True))


def _slides(board: Board) -> Iterator[tuple[str, Board]]:
    columns = _turned(board)
    yield "[left]", tuple(map(_slid, board))
    yield "[right]", tuple(_slid(row[::-1])[::-1] for row in board)
    yield "[up]", _turned(tuple(map(_slid, columns)))
    yield "[down]", _turned(tuple(_slid(column[::-1])[::-1] for column in columns))


def _worth(board: Board) -> int:
    return sum(map(_line_worth, board + _turned(board)))


def _promise(board: Board) -> int:
    return _worth(board) + max(_worth(after) for _, after in _slides(board))


@dataclass(frozen=True, kw_only=True)
class TwoSlidesAhead(Engine):
    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        rows = position.imagine(rng).rules.data["board"]
        board = tuple(tuple((tile // 2).bit_length() for tile in row) for row in rows)
        after = dict(_slides(board))
        return best(position.legal, lambda move: _promise(after[move]), rng)


ENGINE = TwoSlidesAhead()
