"""A worker's room for calls to models, of which one owner or one address gets only a share."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings

from agents.models import Player
from matches.matchmaking.shares import ADDRESS_SHARE, OWNERS_SHARE

MODEL_CALLS = 2048
RUN_TURNS = 256
"""Runs keep this many matches going for each worker. They use none of the ladders' room."""
MOST_RUN_TURNS = RUN_TURNS * 3 // 2
"""Turns do not spread over the workers exactly evenly, and a new run does not wait for room."""

_held = Counter[object]()
_counting = threading.Lock()


def taken(model: Player | None) -> AbstractContextManager[bool]:
    """Whether there was room. None stands for the judges. It never waits."""
    owner = "judges" if model is None else model.owner_id
    # The operator is an owner like any other, since a visitor can keep its models busy.
    most: dict[object, float] = {
        "everybody": MODEL_CALLS,
        ("owner", owner): OWNERS_SHARE * MODEL_CALLS,
    }
    if model and model.address and settings.ARENA_RATE_LIMITS:
        most["address", model.address] = ADDRESS_SHARE * MODEL_CALLS
    return _taken(most)


def taken_by_a_run(task: object) -> AbstractContextManager[bool]:
    """Whether there was room for a task of a run. There is none for a second copy of a task."""
    return _taken({"runs": MOST_RUN_TURNS, ("task", task): 1})


@contextmanager
def _taken(most: dict[object, float]) -> Iterator[bool]:
    with _counting:
        if has_room := all(_held[holder] < most[holder] for holder in most):
            _held.update(most.keys())
    try:
        yield has_room
    finally:
        if has_room:
            with _counting:
                _held.subtract(most.keys())
                for holder in [holder for holder in most if not _held[holder]]:
                    del _held[holder]
