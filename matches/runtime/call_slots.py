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
"""How many matches runs keep going for each worker, apart from the ladders' `MODEL_CALLS`."""
MOST_RUN_TURNS = RUN_TURNS * 3 // 2
"""The most turns of runs that one worker takes at once.

It exceeds `RUN_TURNS` because turns do not spread over the workers exactly evenly, and a new run
does not wait for room.
"""

_held = Counter[object]()
_counting = threading.Lock()


def taken(model: Player | None) -> AbstractContextManager[bool]:
    """Hold a slot for a call to the model during the block, and yield whether one was free.

    It never waits. None stands for the judges.
    """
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
    """Hold a slot for a run's task during the block, and yield whether one was free.

    A second copy of the same task gets none.
    """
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
