import itertools
import random

from arena_games.steps import View

_CANDIDATES = 16
_GUESSES = 24
_HABIT_WEIGHT = 8
"""How many random guesses at the opponent's play each round of a repeated allocation is worth."""


def any_allocation(view: View, rng: random.Random) -> str:
    return _orders(view, _split(view["units"], len(view["fields"]), rng))


def reference(view: View, rng: random.Random) -> str:
    """Play the sampled allocation that does best against the opponent's habits and random play."""
    units, fields = view["units"], len(view["fields"])
    past = [battle[1 - view["turn"]] for battle in view["battles"]]
    theirs = [each for each in past if past.count(each) > 2] * _HABIT_WEIGHT
    theirs += [_split(units, fields, rng) for _ in range(_GUESSES)]

    def even_spread() -> list[int]:
        chosen = rng.sample(range(fields), rng.randint(fields // 2 + 1, fields))
        sent = rng.choices(chosen, k=units // 4)
        sent += itertools.islice(itertools.cycle(chosen), units - len(sent))
        return [sent.count(field) for field in range(fields)]

    def worth(own: list[int]) -> int:
        return sum(
            _sign(sum(_sign(a - b) for a, b in zip(own, other, strict=True))) for other in theirs
        )

    return _orders(view, max((even_spread() for _ in range(_CANDIDATES)), key=worth))


def _split(units: int, fields: int, rng: random.Random) -> list[int]:
    """Return a uniformly random allocation, made by placing dividers among the units."""
    slots = units + fields - 1
    dividers = [-1, *sorted(rng.sample(range(slots), fields - 1)), slots]
    return [right - left - 1 for left, right in itertools.pairwise(dividers)]


def _orders(view: View, shares: list[int]) -> str:
    orders = (f"{field}{units}" for field, units in zip(view["fields"], shares, strict=True))
    return f"[{' '.join(orders)}]"


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
