"""The matches in which a seat is waiting for this process, and so must not lose on time."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from arena_lib.failures import PASSING_SECONDS

_replying = Counter[int]()
_serving: dict[object, tuple[int, float]] = {}


@contextmanager
def holding_a_reply(match_id: int) -> Iterator[None]:
    """Stop the sweeper timing out a seat whose reply arrived in time and is being committed."""
    _replying[match_id] += 1
    try:
        yield
    finally:
        _replying[match_id] -= 1
        if not _replying[match_id]:
            del _replying[match_id]


def holds_a_reply(match_id: int) -> bool:
    return match_id in _replying


@contextmanager
def serving_a_seat(match_id: int) -> Iterator[None]:
    """Mark work without which a seat cannot play, such as seating it or reading its turn."""
    _serving[key := object()] = match_id, time.monotonic()
    try:
        yield
    finally:
        del _serving[key]


def held_up() -> set[int]:
    """Return the matches in which `serving_a_seat` is overdue. The heartbeat stops their clocks."""
    overdue = time.monotonic() - PASSING_SECONDS
    return {match_id for match_id, since in list(_serving.values()) if since < overdue}
