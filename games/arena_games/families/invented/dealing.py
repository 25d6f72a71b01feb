"""Which rule set a seed deals."""

from contextlib import suppress
from functools import lru_cache
from random import Random

from arena_games import seeds
from arena_games.families.invented import generator
from arena_games.families.invented.parts import Kind, RuleSet
from arena_games.families.invented.solver import OutOfWorkError
from arena_games.families.invented.vetting import Vetting

MOST_WORK = 80_000
"""The most vetting work for one deal.

It keeps the slowest deal to a fraction of the second that a referee allows.
"""
_DRAWS_OF_A_KIND = 10
"""How many rule sets of one kind are tried in a row.

Otherwise the kinds that pass most easily would crowd out the rest.
"""

SPARE_THOROUGHNESS = 5
SPARES: dict[tuple[str, bool], tuple[int, ...]] = {
    ("small", False): (2, 3, 15, 18, 22),
    ("small", True): (23, 29, 35, 71, 76),
    ("medium", False): (77, 82, 102, 110, 113),
    ("medium", True): (116, 121, 135, 140, 145),
    ("large", False): (149, 154, 156, 161, 177),
    ("large", True): (181, 183, 186, 189, 190),
}
"""The seeds of fallback rule sets that passed a long vetting, one for each kind.

They are keyed by size, and by whether they are set aside for evaluation.
"""


@lru_cache(maxsize=4096)
def dealt(size: str, seed: int) -> RuleSet:
    """Return the first of the seed's rule sets that passes vetting, or else a spare one."""
    set_aside, rng = seed in seeds.EVALUATION, Random(f"invented {size} {seed}")
    vetting = Vetting(rng, size, MOST_WORK)
    with suppress(OutOfWorkError):
        while True:
            kind = rng.choice([*Kind])
            for _ in range(_DRAWS_OF_A_KIND):
                if not vetting.fault(rules := generator.draw(rng, size, kind, set_aside=set_aside)):
                    return rules
    return rng.choice(spares(size, set_aside=set_aside))


def spares(size: str, *, set_aside: bool) -> list[RuleSet]:
    return [
        generator.draw(Random(number), size, kind, set_aside=set_aside)
        for kind, number in zip(Kind, SPARES[size, set_aside], strict=True)
    ]
