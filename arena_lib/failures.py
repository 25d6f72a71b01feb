"""Remembers that the site has lately failed to store something, for `/healthz` and the log."""

import logging
import math
import time

logger = logging.getLogger(__name__)

PASSING_SECONDS = 1
"""The shortest failure that is recorded. A deadlock or one dropped connection is over sooner."""
REMEMBERED_SECONDS = 5
LOG_SECONDS = 60

_noted_at = _logged_at = -math.inf


def note(error: Exception) -> None:
    """Record a failure of this process, and log it at most once a minute."""
    global _logged_at
    remember()
    if _noted_at > _logged_at + LOG_SECONDS:
        _logged_at = _noted_at
        logger.error("Play is held up until the database can write again: %r", error)


def remember() -> None:
    """Record a failure without logging it, such as one that another process has reported."""
    global _noted_at
    _noted_at = time.monotonic()


def are_recent() -> bool:
    return time.monotonic() < _noted_at + REMEMBERED_SECONDS
