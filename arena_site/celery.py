"""The Celery app, and its worker, which `arena serve` and the commands of runs can embed."""

import threading
from functools import partial
from typing import Any

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["embedded"] = "arena_lib.memory_broker:Transport"

# No Django fix-up: it would set Django up again, and our task closes its own connection.
app = Celery(
    "arena", fixups=[], include=["competitions.tasks", "leaderboard.tasks", "matches.reviews.tasks"]
)
app.config_from_object("django.conf:settings", namespace="CELERY")


def worker(*, is_shared: bool = False) -> Any:
    """Make a worker that sets no signal handlers. It uses threads, as a turn is mostly waiting.

    `is_shared` is for `arena worker`, to which commands hand their runs.
    """
    from matches.tasks import WORKER_THREADS  # Slow to import, and only workers need them.
    from tournaments.tasks import keep_offering

    offering = partial(keep_offering, is_shared=is_shared)
    threading.Thread(target=offering, name="runs", daemon=True).start()
    return app.WorkController(
        pool="threads",
        concurrency=WORKER_THREADS,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
