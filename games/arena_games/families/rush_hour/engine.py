"""Rush Hour's solver, which deepens its search by one move at a time."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from arena_games.engines.shortest_paths import NEVER, ShortestPath
from arena_games.families.rush_hour.lanes import Lanes, Places, lanes_of, places_of, slides

_DEEPEST = 40


class _Lot:
    """The cars of one deal, with what has been proved of their positions."""

    def __init__(self, lanes: Lanes) -> None:
        self._lanes = lanes
        self._at_least: dict[Places, int] = {}
        self._at_most: dict[Places, int] = {}

    def distance(self, places: Places) -> float:
        return next((moves for moves in range(_DEEPEST) if self._within(places, moves)), NEVER)

    def _within(self, places: Places, moves: int) -> bool:
        if places not in self._at_least:
            self._at_least[places] = sum(self._unavoidable(places))
        if self._at_least[places] > moves:
            return False
        if not self._at_least[places] or self._at_most.get(places, _DEEPEST) <= moves:
            return True
        if any(self._within(after, moves - 1) for _, _, after in slides(self._lanes, places)):
            self._at_most[places] = moves
            return True
        self._at_least[places] = moves + 1
        return False

    def _unavoidable(self, places: Places) -> Iterator[int]:
        """Yield the moves of the red car to the exit, and of each other car out of its way."""
        ahead, way = self._lanes[0][places[0] :], 0
        yield len(ahead) - 1
        for cells in ahead:
            way |= cells
        for lane, place in zip(self._lanes[1:], places[1:], strict=True):
            if lane[place] & way:
                clear = (abs(to - place) for to, cells in enumerate(lane) if not cells & way)
                yield min(clear, default=_DEEPEST)


_lot_of = lru_cache(maxsize=8)(_Lot)


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    cars = list(rules.data["vehicles"].values())
    lanes = lanes_of(cars)
    return {
        f"[{cars[index].vid}{sign}]": 1 + _lot_of(lanes).distance(after)
        for index, sign, after in slides(lanes, places_of(cars))
    }


ENGINE = ShortestPath(lengths=_lengths)
