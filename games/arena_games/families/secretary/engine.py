"""Secretary's solver. It knows that the values are drawn evenly from 0 to 1."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_games.engines.solving import Solver

_STEPS = 10_000
"""The number of steps from 0 to 1, since values are shown to four decimal places."""


@cache
def _wins_by_waiting(left: int) -> NDArray[np.float64]:
    """Return the chance of a win with this many values to come, by the highest one so far."""
    if not left:
        return np.zeros(_STEPS + 1)
    values, later = np.linspace(0, 1, _STEPS + 1), _wins_by_waiting(left - 1)
    on_a_record = np.maximum(values ** (left - 1), later)
    slices = (on_a_record[1:] + on_a_record[:-1]) / (2 * _STEPS)
    return np.asarray(values * later + np.append(np.cumsum(slices[::-1])[::-1], 0))


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    seen = [round(value * _STEPS) for value in rules.data["draws"][: rules.data["current_idx"]]]
    left, highest = rules.env.N - len(seen), max(seen)
    now = (highest / _STEPS) ** left if seen[-1] == highest else 0.0
    # On the last value, going on accepts it too.
    return {"[accept]": now, "[continue]": float(_wins_by_waiting(left)[highest]) if left else now}


ENGINE = Solver(
    merits=_merits,
    method=(
        "Judged exactly, for values drawn evenly from 0 to 1. A blunder lowers the chance of "
        "winning by 25 points in 100 or more."
    ),
)
