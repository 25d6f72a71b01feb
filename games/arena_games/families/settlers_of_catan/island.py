"""The island's shape, and what may be built where. Corners count from 1, and hexes from A."""

import math
import string
from collections import Counter
from collections.abc import Iterator, Mapping

Edge = tuple[int, int]
"""An edge as its two corners, with the lower one first."""

GOODS = ("wood", "brick", "sheep", "wheat", "ore")
COSTS = {
    "road": Counter(wood=1, brick=1),
    "settle": Counter(wood=1, brick=1, sheep=1, wheat=1),
    "city": Counter(wheat=2, ore=3),
    "buy": Counter(sheep=1, wheat=1, ore=1),
}

_AROUND = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
CENTRES = dict(
    zip(
        string.ascii_uppercase,
        (
            (2 * column + abs(row - 2) + 1, 3 * row + 2)
            for row in range(5)
            for column in range(5 - abs(row - 2))
        ),
        strict=False,
    )
)
_POINTS = {(x + dx, y + dy) for x, y in CENTRES.values() for dx, dy in _AROUND}
PLACES = dict(enumerate(sorted(_POINTS, key=lambda point: point[::-1]), 1))
_NUMBERS = {point: corner for corner, point in PLACES.items()}
HEXES = {name: [_NUMBERS[x + dx, y + dy] for dx, dy in _AROUND] for name, (x, y) in CENTRES.items()}
"""The corners of each hex, clockwise."""


def edge(one: int, other: int) -> Edge:
    return min(one, other), max(one, other)


def _bearing(side: Edge) -> float:
    (x1, y1), (x2, y2) = PLACES[side[0]], PLACES[side[1]]
    return math.atan2(y1 + y2 - 16, x1 + x2 - 10)


_SIDES = Counter(edge(ring[n - 1], ring[n]) for ring in HEXES.values() for n in range(6))
EDGES = sorted(_SIDES)
NEIGHBOURS = {c: [a + b - c for a, b in EDGES if c in (a, b)] for c in PLACES}
TOUCHING = {c: [name for name, ring in HEXES.items() if c in ring] for c in PLACES}
_COAST = sorted((side for side, hexes in _SIDES.items() if hexes == 1), key=_bearing)
HARBOUR_SITES = [_COAST[n] for n in (0, 3, 7, 10, 13, 17, 20, 23, 27)]


def free_corners(owners: Mapping[int, int]) -> list[int]:
    """Return the corners that are two roads or more from every building."""
    return [c for c in PLACES if c not in owners and owners.keys().isdisjoint(NEIGHBOURS[c])]


def road_sites(seat: int, owners: Mapping[int, int], roads: Mapping[Edge, int]) -> list[Edge]:
    ends = {corner for side, owner in roads.items() if owner == seat for corner in side}
    reached = {corner for corner in {*ends, *owners} if owners.get(corner, seat) == seat}
    return sorted({edge(c, near) for c in reached for near in NEIGHBOURS[c]} - roads.keys())


def longest_road(seat: int, owners: Mapping[int, int], roads: Mapping[Edge, int]) -> int:
    """Return the length of the seat's longest road. Another player's building cuts a road."""

    def lengths(corner: int, left: frozenset[Edge]) -> Iterator[int]:
        for near in NEIGHBOURS[corner]:
            if (side := edge(corner, near)) in left:
                goes_on = owners.get(near, seat) == seat
                yield 1 + (max(lengths(near, left - {side}), default=0) if goes_on else 0)

    own = frozenset(side for side, owner in roads.items() if owner == seat)
    starts = {corner for side in own for corner in side}
    return max((length for corner in starts for length in lengths(corner, own)), default=0)
