"""Backgammon's reference bot, which hits, makes points, and leaves few checkers open to a hit."""

import random

from arena_games.bots.choosing import best
from arena_games.families.backgammon.notation import BAR, OFF, steps_in
from arena_games.steps import View

_POINTS = {1: 1, 2: 2, 3: 4, 4: 6.5, 5: 8, 6: 8, 7: 6, 8: 4.5, 9: 3, 18: 3, 20: 5, 21: 4}
"""The value of holding each point, in pips. Any other point is worth 1."""
_SHOTS = (0, 11, 12, 14, 15, 15, 17, 6, 6, 5, 3, 2, 3)
"""How many of the 36 rolls hit from each distance, if nothing is in the way."""
_LOST_TURN = 6


def reference(view: View, rng: random.Random) -> str:
    seat = view["turn"]

    def worth(move: str) -> float:
        own, other = list(view["checkers"][seat]), list(view["checkers"][1 - seat])
        for start, end in steps_in(move):
            own[start], own[end] = own[start] - 1, own[end] + 1
            if end != OFF and other[BAR - end]:
                other[BAR - end], other[BAR] = 0, other[BAR] + 1
        return _worth(own, other)

    return best(view["legal"], worth, rng)


def _worth(own: list[int], other: list[int]) -> float:
    """Return the position's value for `own`, in pips. Each side uses its own point numbers."""
    hitters = [BAR - point for point in range(1, BAR + 1) if other[point]]
    held = [point for point in range(1, BAR + 1) if own[point]]
    outside = sum(own[point] * (1 + (point - 1) // 6) for point in held if point > 6)
    lead = sum(point * (other[point] - own[point]) for point in range(BAR + 1))
    if not held or held[-1] < hitters[-1]:  # The sides have passed each other.
        return 2 * lead + 4 * own[OFF] - 3 * outside + len(held) / 10
    value = lead + _LOST_TURN * other[BAR] + 2 * own[OFF] - 0.6 * sum(own[19:]) - outside / 2
    for point in held:
        if own[point] > 1 and point > hitters[-1]:
            value += _POINTS.get(point, 1) + (own[point - 1] > 1) - 0.3 * max(0, own[point] - 3)
        elif own[point] == 1:
            shots = sum(_SHOTS[point - at] for at in hitters if 0 < point - at < len(_SHOTS))
            value -= min(shots, 30) / 36 * (BAR - point + _LOST_TURN)
        value -= own[point] * 1.5 * (point < 3)
    return value
