"""The economy of AgeUp: what things cost, what an order does and what a town is worth."""

from dataclasses import dataclass, field

from arena_games.textarena_compat import random

RESOURCES = ("food", "wood")
VILLAGER_FOOD = 50
HOUSE_WOOD = 30
HOUSE_ROOM = 5
FIRST_CAP = 10
LAST_CAP = 100
BASE_YIELD = 3
LUCK_PERCENT = 30
ADVANCE_TURNS = 4
BOOSTS = {"food": "mill", "wood": "lumber camp"}
"""For each resource, the building that adds 1 to what each villager gathers."""

_HALF_CREDIT_STOCK = 1000
"""The stock that is worth half a villager in the score.

Stock has no ceiling, so its part of the score only approaches that of one villager.
"""


@dataclass(frozen=True)
class Age:
    name: str
    food: int = 0
    wood: int = 0
    needs: dict[str, int] = field(default_factory=dict)
    """The buildings that unlock the age, and their cost in wood.

    They are built in the age before.
    """


AGES = (
    Age("Dark Age"),
    Age("Feudal Age", 500, 0, {"mill": 100, "lumber camp": 100}),
    Age("Castle Age", 800, 400, {"blacksmith": 150, "market": 175}),
    Age("Imperial Age", 1400, 1000, {"monastery": 175, "university": 200}),
)
_BUILDINGS = [name for age in AGES for name in age.needs]


class OrderError(Exception):
    """An order that cannot be carried out. It changes nothing."""


class Town:
    def __init__(self, food: int, wood: int, population: int) -> None:
        self.stock = {"food": food, "wood": wood}
        self.workers = {"food": 0, "wood": 0, "idle": population}
        self.age = 1
        self.cap = FIRST_CAP
        self.buildings: list[str] = []
        self.advancing = 0
        """The turns left until the next age, once it is paid for."""
        self.trained = False

    @property
    def population(self) -> int:
        return sum(self.workers.values())

    @property
    def age_name(self) -> str:
        return AGES[self.age - 1].name

    @property
    def next_age(self) -> Age | None:
        return AGES[self.age] if self.age < len(AGES) else None

    @property
    def missing(self) -> dict[str, int]:
        needs = self.next_age.needs if self.next_age else {}
        return {name: wood for name, wood in needs.items() if name not in self.buildings}

    def score(self) -> float:
        """Return the town's score, from 0 to below 1.

        No amount of stock outweighs one villager, and no population outweighs one age.
        """
        stock = sum(self.stock.values())
        people = self.population + stock / (stock + _HALF_CREDIT_STOCK)
        return (self.age - 1 + people / (LAST_CAP + 1)) / len(AGES)

    def obey(self, order: str) -> str:
        """Carry out an order, given without its brackets, and say what came of it."""
        match order.split():
            case ["wait"]:
                return "ok"
            case ["advance"]:
                return self._advance()
            case ["build", *name]:
                return self._build(" ".join(name))
            case ["train"]:
                return self._train("idle")
            case ["train", job] if job in RESOURCES:
                return self._train(job)
            case ["gather", job] if job in RESOURCES:
                return self._assign(job, self.workers["idle"])
            case ["gather", job, count] if job in RESOURCES and count.isdecimal():
                return self._assign(job, int(count))
        raise OrderError("write it like [train food] or [gather wood 3]")

    def end_turn(self) -> dict[str, int]:
        """End the turn, and return how much of each resource was gathered."""
        gathered = {}
        for resource in RESOURCES:
            # Drawn even with nobody at work, so that all who play one seed have the same luck.
            percent = 100 + random.randint(-LUCK_PERCENT, LUCK_PERCENT)
            rate = BASE_YIELD + (BOOSTS[resource] in self.buildings)
            gathered[resource] = round(self.workers[resource] * rate * percent / 100)
            self.stock[resource] += gathered[resource]
        self.trained = False
        if self.advancing:
            self.advancing -= 1
            if not self.advancing:
                self.age += 1
        return gathered

    def _assign(self, job: str, count: int) -> str:
        other = "wood" if job == "food" else "food"
        moved = min(count, self.population - self.workers[job])
        if not moved:
            raise OrderError("nobody to send")
        idle = min(moved, self.workers["idle"])
        self.workers["idle"] -= idle
        self.workers[other] -= moved - idle
        self.workers[job] += moved
        return f"sent {moved}"

    def _train(self, job: str) -> str:
        if self.advancing:
            raise OrderError("no training while advancing")
        if self.trained:
            raise OrderError("one villager a turn")
        if self.population >= self.cap:
            raise OrderError(f"the population cap is {self.cap}")
        self._pay(food=VILLAGER_FOOD)
        self.workers[job] += 1
        self.trained = True
        return "trained"

    def _build(self, name: str) -> str:
        if name == "house":
            if self.cap >= LAST_CAP:
                raise OrderError(f"the cap cannot pass {LAST_CAP}")
            self._pay(wood=HOUSE_WOOD)
            self.cap += HOUSE_ROOM
        elif name in self.missing:
            self._pay(wood=self.missing[name])
            self.buildings.append(name)
        elif name in self.buildings:
            raise OrderError("already built")
        else:
            raise OrderError("needs a later age" if name in _BUILDINGS else "no such building")
        return "built"

    def _advance(self) -> str:
        if not self.next_age:
            raise OrderError("this is the last age")
        if self.advancing:
            raise OrderError("already advancing")
        if self.missing:
            raise OrderError(f"needs a {' and a '.join(self.missing)}")
        self._pay(food=self.next_age.food, wood=self.next_age.wood)
        self.advancing = ADVANCE_TURNS
        return "started"

    def _pay(self, **cost: int) -> None:
        short = [
            f"{amount - self.stock[resource]} more {resource}"
            for resource, amount in cost.items()
            if amount > self.stock[resource]
        ]
        if short:
            raise OrderError(f"needs {' and '.join(short)}")
        for resource, amount in cost.items():
            self.stock[resource] -= amount
