"""What is on the island and in each hand, and what follows from that."""

from collections import Counter
from dataclasses import dataclass, field

from arena_games.families.settlers_of_catan import island
from arena_games.families.settlers_of_catan.island import GOODS, HEXES, Edge
from arena_games.textarena_compat import random

_LAND = Counter(wood=4, brick=3, sheep=4, wheat=4, ore=3, desert=1)
_ROLLS = (2, 3, 3, 4, 4, 5, 5, 6, 6, 8, 8, 9, 9, 10, 10, 11, 11, 12)
_CARDS = Counter(knight=14, point=5, roads=2, plenty=2, monopoly=2)
_TITLES = {"longest road": 5, "largest army": 3}
"""The shortest road and the fewest knights that earn each title."""


@dataclass
class Hand:
    goods: Counter[str] = field(default_factory=Counter)
    cards: Counter[str] = field(default_factory=Counter)
    knights: int = 0
    road_length: int = 0


class Position:
    def __init__(self, seats: int) -> None:
        self.hands = [Hand() for _ in range(seats)]
        self.land = dict(zip(HEXES, random.sample([*_LAND.elements()], len(HEXES)), strict=True))
        fertile = [name for name, good in self.land.items() if good != "desert"]
        (self.robber,) = self.land.keys() - fertile
        while True:
            self.rolls = dict(zip(fertile, random.sample(_ROLLS, len(_ROLLS)), strict=True))
            richest = [c for name in fertile if self.rolls[name] in (6, 8) for c in HEXES[name]]
            if len(richest) == len({*richest}):  # No 6 or 8 touches another.
                break
        kinds = random.sample([*GOODS, *["any"] * 4], len(island.HARBOUR_SITES))
        self.harbours = dict(zip(island.HARBOUR_SITES, kinds, strict=True))
        self.deck = random.sample([*_CARDS.elements()], _CARDS.total())
        self.owners: dict[int, int] = {}
        self.cities: list[int] = []
        self.roads: dict[Edge, int] = {}
        self.titles: dict[str, int | None] = dict.fromkeys(_TITLES)

    def corners_of(self, seat: int, *, cities: bool) -> list[int]:
        own = (corner for corner, owner in self.owners.items() if owner == seat)
        return sorted(corner for corner in own if (corner in self.cities) == cities)

    def roads_of(self, seat: int) -> list[Edge]:
        return sorted(side for side, owner in self.roads.items() if owner == seat)

    def points(self, seat: int, *, secret: bool) -> int:
        buildings = [*self.owners.values(), *(self.owners[corner] for corner in self.cities)]
        shown = buildings.count(seat) + 2 * [*self.titles.values()].count(seat)
        return shown + self.hands[seat].cards["point"] * secret

    def rate(self, seat: int, good: str) -> int:
        """Return how many of this good the bank takes from the seat for one of another."""
        own = [kind for side, kind in self.harbours.items() if seat in map(self.owners.get, side)]
        return 2 if good in own else 3 if "any" in own else 4

    def harvest(self, roll: int) -> list[Counter[str]]:
        gains = [Counter[str]() for _ in self.hands]
        for name, number in self.rolls.items():
            for corner in HEXES[name] if number == roll and name != self.robber else ():
                if corner in self.owners:
                    gains[self.owners[corner]][self.land[name]] += 1 + (corner in self.cities)
        return gains

    def victims(self, seat: int, name: str) -> list[int]:
        there = {self.owners[corner] for corner in HEXES[name] if corner in self.owners}
        return sorted(other for other in there - {seat} if self.hands[other].goods.total())

    def award_titles(self) -> None:
        """Award the longest road and the largest army.

        A holder keeps a title on a tie. A tie between others gives it to nobody.
        """
        for seat, hand in enumerate(self.hands):
            hand.road_length = island.longest_road(seat, self.owners, self.roads)
        measures = [hand.road_length for hand in self.hands], [hand.knights for hand in self.hands]
        for (title, least), sizes in zip(_TITLES.items(), measures, strict=True):
            best = [seat for seat, size in enumerate(sizes) if size == max(*sizes, least)]
            if self.titles[title] not in best:
                self.titles[title] = best[0] if len(best) == 1 else None
