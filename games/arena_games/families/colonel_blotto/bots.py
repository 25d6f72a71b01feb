import itertools
import random

from arena_games.steps import View


def any_allocation(view: View, rng: random.Random) -> str:
    """Uniform over all allocations, by placing dividers among the units."""
    fields = view["fields"]
    slots = view["units"] + len(fields) - 1
    dividers = [-1, *sorted(rng.sample(range(slots), len(fields) - 1)), slots]
    shares = [right - left - 1 for left, right in itertools.pairwise(dividers)]
    orders = (f"{field}{units}" for field, units in zip(fields, shares, strict=True))
    return f"[{' '.join(orders)}]"
