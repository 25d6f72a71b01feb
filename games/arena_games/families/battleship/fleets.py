"""Sampling a fleet that fits the results of a seat's shots."""

import random
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from arena_games.rules.squares import Square

Ship = tuple[Square, ...]


class Shot(NamedTuple):
    square: Square
    hit: bool
    sank: bool


def draw(
    size: int, lengths: Mapping[str, int], shots: Sequence[Shot], rng: random.Random
) -> dict[str, Ship]:
    """Return the squares of each ship in a random fleet that fits the shots.

    Any fleet that fits can come out, though not equally often.
    """
    hits = [shot.square for shot in shots if shot.hit]
    hit_bits = [_bit(size, square) for square in hits]
    missed = sum(_bit(size, shot.square) for shot in shots if not shot.hit)
    sinkings = sum(_bit(size, shot.square) for shot in shots if shot.sank)
    struck = sum(hit_bits)

    def fits(berth: int) -> bool:
        """Return whether a ship in this berth agrees with the reported sinkings.

        A fully hit ship must have been sunk by its last hit, and no other hit may have sunk it.
        """
        if berth & ~struck:
            return not berth & sinkings
        return berth & sinkings == next(bit for bit in reversed(hit_bits) if bit & berth)

    fitting = {
        length: [berth for berth in _berths(size, length) if not berth & missed and fits(berth)]
        for length in set(lengths.values())
    }
    options = {name: fitting[length] for name, length in lengths.items()}
    # An early choice can leave no room for the rest, and starting again is the fastest way out.
    berths = next(filter(None, (_placed(options, struck, [tries], rng) for tries in count(20, 20))))
    return {name: _berths(size, length)[berths[name]] for name, length in lengths.items()}


def _placed(
    options: Mapping[str, list[int]], uncovered: int, tries: list[int], rng: random.Random
) -> dict[str, int] | None:
    """Give each ship one of its berths so that all hits are covered, or give up after `tries`."""
    if not options or not all(options.values()):
        return None if options or uncovered else {}
    if uncovered:
        hit = uncovered & -uncovered
        choices = [(name, berth) for name, own in options.items() for berth in own if berth & hit]
    else:
        first = next(iter(options))
        choices = [(first, berth) for berth in options[first]]
    while choices and tries[0]:
        tries[0] -= 1
        name, berth = choices.pop(rng.randrange(len(choices)))
        rest = {
            other: [each for each in own if not each & berth]
            for other, own in options.items()
            if other != name
        }
        if (placed := _placed(rest, uncovered & ~berth, tries, rng)) is not None:
            return placed | {name: berth}
    return None


@cache
def _berths(size: int, length: int) -> dict[int, Ship]:
    """Return every place for a ship of this length, keyed by the bitmask of its squares."""
    across = [
        tuple((row, first + step) for step in range(length))
        for row in range(size)
        for first in range(size - length + 1)
    ]
    down = [tuple((column, row) for row, column in ship) for ship in across]
    return {sum(_bit(size, square) for square in ship): ship for ship in across + down}


def _bit(size: int, square: Square) -> int:
    return 1 << square[0] * size + square[1]
