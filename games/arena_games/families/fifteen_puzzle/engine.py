"""The Fifteen Puzzle's solver, which puts a few tiles at a time in place by the shortest way.

Its whole solution is not the shortest, so it grades no moves.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, product

from arena_games.bots.choosing import best
from arena_games.engines import Engine, Position
from arena_games.engines.shortest_paths import Cell, distances, steps_from

Places = tuple[Cell, ...]
"""The cell of the gap, and then that of each tile of a stage."""

_CELLS = [(row, column) for row, column in product(range(4), repeat=2)]
_STAGES = ((1, 2), (3, 4), (5, 6), (7, 8), (9, 13), (10, 11, 12, 14, 15))


def _homes(tiles: tuple[int, ...]) -> Places:
    return tuple(_CELLS[tile - 1] for tile in tiles)


def _slid(places: Places, cell: Cell) -> Places:
    """Return the places after the tile on this cell has slid into the gap."""
    gap, *tiles = places
    return cell, *(gap if each == cell else each for each in tiles)


@cache
def _distances(stage: int) -> dict[Places, int]:
    """Return the moves that finish the stage, without moving the tiles of an earlier one."""
    free = set(_CELLS).difference(*map(_homes, _STAGES[:stage]))
    homes = _homes(_STAGES[stage])

    def before(places: Places) -> Iterator[Places]:
        return (_slid(places, cell) for cell in steps_from(places[0]).values() if cell in free)

    return distances([(gap, *homes) for gap in free.difference(homes)], before)


@dataclass(frozen=True, kw_only=True)
class InStages(Engine):
    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        cell_of = dict(zip(chain(*position.imagine(rng).rules.env.board), _CELLS, strict=True))
        for stage, tiles in enumerate(_STAGES):
            places = cell_of[None], *(cell_of[tile] for tile in tiles)
            if (away := _distances(stage))[places]:
                break
        after = {move: _slid(places, cell) for move, cell in steps_from(places[0], -1).items()}
        moves = [move for move in after if after[move] in away]
        return best(moves, lambda move: -away[after[move]], rng)


ENGINE = InStages()
