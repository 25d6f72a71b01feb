"""Which seeds are for training and which for evaluations. No seed is for both."""

import hashlib
import secrets

from arena_games.steps import SEED_BITS

EVALUATION = range(2**32, 2**SEED_BITS)
"""The seeds that suites deal. A seed that a person types or a training library draws is lower.

A game that sets something aside from training deals it only from these seeds.
"""
TRAINING = range(2**62, 2**63)
"""The seeds for training.

A site's and a suite's seeds are all below 2**53, and so are those of a test set that counts from 0.
"""


def for_training(number: int | None = None, series: int = 0) -> int:
    """Return the seed of this deal in a series of training deals, or with None a random one."""
    if number is None:
        return TRAINING.start + secrets.randbits(62)
    digest = hashlib.sha256(f"training {series} {number}".encode()).digest()
    return TRAINING.start + (int.from_bytes(digest[:8]) >> 2)
