"""Who meets whom when each player takes one seat, as in a final. These are pure functions.

The unit is a *block*: as many entries as the game has seats play that many matches, each taking
every seat once. Every entry is in the same number of blocks, so seats come out exactly even.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from tournaments.scheduling.rotation import rotations

SWAPS_A_BLOCK = 300
"""How many exchanges of two entries are tried, to even out who meets whom."""
ORDERS_TRIED = 24

Pairs = Counter[frozenset[int]]


def blocks_an_entry(entries: int, seats: int, matches: int) -> int:
    """Return the fewest blocks for each entry that give it `matches` and leave none short."""
    wanted = math.ceil(matches / seats)
    if entries <= seats:
        return wanted
    step = (
        entries - 1 if seats == 2 else seats // math.gcd(entries, seats)
    )  # A game for two is a round robin.
    return math.ceil(wanted / step) * step


def blocks(entries: Sequence[int], seats: int, matches: int, rng: random.Random) -> list[list[int]]:
    """Return the entries of each block.

    With fewer entries than seats, each block is short, and house players must fill it.
    """
    each = blocks_an_entry(len(entries), seats, matches)
    if len(entries) <= seats:
        return [list(entries) for _ in range(each)]
    if seats == 2:
        return [list(two) for two in combinations(entries, 2)] * (each // (len(entries) - 1))
    line = rng.sample(entries, len(entries)) * each
    groups = [line[start : start + seats] for start in range(0, len(line), seats)]
    _even_out(groups, rng)
    return groups


def _even_out(groups: list[list[int]], rng: random.Random) -> None:
    """Exchange entries between blocks, unless that makes the meetings less even."""
    met: Pairs = Counter(frozenset(two) for group in groups for two in combinations(group, 2))
    for _ in range(SWAPS_A_BLOCK * len(groups) if len(groups) > 1 else 0):
        one, other = rng.sample(groups, 2)
        a, b = rng.choice(one), rng.choice(other)
        if a in other or b in one:
            continue
        stay_with_b, stay_with_a = set(one) - {a, *other}, set(other) - {b, *one}
        lost = [*_with(a, stay_with_b), *_with(b, stay_with_a)]
        gained = [*_with(b, stay_with_b), *_with(a, stay_with_a)]
        # This is half the change in the sum of the squared counts.
        if sum(met[two] + 1 for two in gained) <= sum(met[two] for two in lost):
            one[one.index(a)], other[other.index(b)] = b, a
            met.update(gained)
            met.subtract(lost)


def _with(entry: int, others: Iterable[int]) -> list[frozenset[int]]:
    return [frozenset((entry, other)) for other in others]


def seatings(
    block: Sequence[int], sides: Sequence[int], partnered: Pairs, rng: random.Random
) -> list[list[int]]:
    """Return the line-up of each of the block's matches, in seat order.

    `sides` has the side of each seat. The order is chosen to spread partners, which are added to
    `partnered`.
    """

    together = [(a, b) for a, b in combinations(range(len(block)), 2) if sides[a] == sides[b]]

    def partners(matches: list[list[int]]) -> Pairs:
        return Counter(frozenset((each[a], each[b])) for each in matches for a, b in together)

    def repeats(matches: list[list[int]]) -> int:
        return sum(partnered[two] * count for two, count in partners(matches).items())

    orders = (rng.sample(block, len(block)) for _ in range(ORDERS_TRIED))
    chosen = min(map(rotations, orders), key=repeats)
    partnered.update(partners(chosen))
    return chosen


def rounds(matches: Iterable[Sequence[int]]) -> list[int]:
    """Return each match's round, from 1: the first in which none of its entries plays yet."""
    busy: dict[int, set[int]] = defaultdict(set)
    numbers = []
    for entries in matches:
        used = set[int]().union(*(busy[entry] for entry in entries))
        numbers.append(next(number for number in range(1, len(used) + 2) if number not in used))
        for entry in entries:
            busy[entry].add(numbers[-1])
    return numbers
