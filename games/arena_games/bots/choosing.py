"""Choosing the best move by a scoring function."""

import random
from collections.abc import Callable, Sequence
from typing import Any


def best(moves: Sequence[str], worth: Callable[[str], Any], rng: random.Random) -> str:
    """Return the move of the highest worth.

    Ties are broken at random, so that a bot does not always play the same line.
    """
    return max(rng.sample(moves, len(moves)), key=worth)
