"""What a process does about a reply that it cannot store, whatever the cause."""

import time
from collections.abc import Callable
from contextlib import suppress

from django.db import Error

from arena_lib import failures, priority, threads
from matches.actions import saving
from matches.models import Match
from matches.processes.hub import hub

TOPIC = ("unstored reply", 0)
RETRY_SECONDS = 1


def report(error: Exception) -> None:
    """Record a storage failure, so that `/healthz` fails in every web process.

    It is broadcast because a worker has no `/healthz` of its own.
    """
    failures.note(error)
    hub.publish(TOPIC, 0)


def store_in_a_worker(match: Match, store: Callable[[], None]) -> None:
    """Call `store`, retry after database errors, and keep the turn's clock from running out.

    A model's reply has been paid for, so the worker keeps it until it is stored. A turn with no
    lease, such as a bot's, is not retried: the sweeper offers it again.
    """
    while True:
        try:
            return store()
        except Error as error:
            report(error)
            threads.discard_connection()
        with suppress(Error):
            saving.hold_clock(match, match.turn_seconds)
        threads.discard_connection()
        if not match.lease:
            return None
        with priority.waiting():
            time.sleep(RETRY_SECONDS)
