"""Renewing the leases of all the turns that this worker holds, in one statement."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.db import connection
from django.utils import timezone

from arena_lib import sql
from arena_lib.leases import LEASE
from arena_lib.threads import OUTAGES, discard_connection

logger = logging.getLogger(__name__)

_RENEW = """
    UPDATE matches_match SET task_due = %s WHERE id IN (
        SELECT id FROM matches_match WHERE id = ANY(%s) AND lease = ANY(%s)
        FOR NO KEY UPDATE SKIP LOCKED
    )
"""

_held: dict[str, int] = {}
_starting = threading.Lock()


@contextmanager
def renewing(match_id: int, token: str) -> Iterator[None]:
    with _starting:
        _start_renewer()
    _held[token] = match_id
    try:
        yield
    finally:
        del _held[token]


@cache
def _start_renewer() -> None:
    threading.Thread(target=_keep_renewing, name="leases", daemon=True).start()


def _keep_renewing() -> None:
    while True:
        time.sleep(LEASE.total_seconds() / 4)
        if held := _held.copy():
            try:
                sql.run(_RENEW, timezone.now() + LEASE, list(held.values()), list(held))
            except OUTAGES:
                discard_connection()
            except Exception:
                logger.exception("Leases were not renewed, and will be tried again.")
            connection.close()
