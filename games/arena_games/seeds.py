"""Seeds for training. None of them is ever dealt by a site or by an evaluation."""

import hashlib
import secrets

TRAINING = range(2**62, 2**63)
"""A site's and a suite's seeds are all below 2**53, and so is a test set that counts from 0."""


def for_training(number: int | None = None, series: int = 0) -> int:
    """Return the seed of this deal in a series of training deals, or with None a random one."""
    if number is None:
        return TRAINING.start + secrets.randbits(62)
    digest = hashlib.sha256(f"training {series} {number}".encode()).digest()
    return TRAINING.start + (int.from_bytes(digest[:8]) >> 2)
