"""What a competition team's key looks like."""

import secrets

PREFIX = "team-"
DIGITS = 40


def new(entropy: bytes | None = None) -> str:
    """Return a key made from these secret bytes, or else from random ones."""
    return PREFIX + (entropy or secrets.token_bytes(DIGITS // 2)).hex()[:DIGITS]
