"""Picking among moves by their worth."""

import random
from collections.abc import Callable, Sequence
from typing import Any


def best(moves: Sequence[str], worth: Callable[[str], Any], rng: random.Random) -> str:
    """Ties are broken at random, so that a bot does not play one line for ever."""
    return max(rng.sample(moves, len(moves)), key=worth)
