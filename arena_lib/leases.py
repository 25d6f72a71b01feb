"""Holding a short lease for long work. If its process dies, the work is soon free again."""

import logging
import resource
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from django.db import connection
from django.utils import timezone

from arena_lib.threads import OUTAGES, discard_connection

logger = logging.getLogger(__name__)
Key = TypeVar("Key")

LEASE = timedelta(seconds=10)


class Leases(Generic[Key]):
    """Leases of one kind. While any is held, one thread renews them all with one call."""

    def __init__(self, extend_to: Callable[[datetime, list[Key]], object]) -> None:
        self._extend_to, self._held = extend_to, set[Key]()
        self._changing, self._renewal = threading.Lock(), threading.Lock()
        self._has_renewer = False

    @contextmanager
    def holding(self, key: Key) -> Iterator[None]:
        """Keep this lease alive during the block. No renewal of it comes after the block."""
        with self._changing:
            self._held.add(key)
            if not self._has_renewer:
                threading.Thread(target=self._keep_renewing, name="leases", daemon=True).start()
                self._has_renewer = True
        try:
            yield
        finally:
            with self._changing:
                self._held.discard(key)
            if self._renewal.locked():
                connection.close()  # The renewer may be waiting for the pool's last connection.
                with self._renewal:
                    pass

    def _keep_renewing(self) -> None:
        while True:
            time.sleep(LEASE.total_seconds() / 4)
            with self._renewal:
                with self._changing:
                    held, self._has_renewer = list(self._held), bool(self._held)
                if not held:
                    return
                try:
                    self._extend_to(timezone.now() + LEASE, held)
                except OUTAGES:
                    discard_connection()
                except Exception:
                    logger.exception("Leases were not renewed, and will be tried again.")
                connection.close()


def renewing(extend_to: Callable[[datetime], object]) -> AbstractContextManager[None]:
    """Keep one lease, which is the only one of its kind, alive during a block."""
    return Leases[None](lambda until, _: extend_to(until)).holding(None)


def cpu_seconds() -> float:
    """Return the CPU seconds used by this thread and by ended child processes.

    Waiting out an outage adds none.
    """
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.thread_time() + children.ru_utime + children.ru_stime
