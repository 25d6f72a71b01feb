"""How busy the site is. Counting thousands of rows is slow, so recent counts are reused."""

import math
import time
from dataclasses import dataclass

from django.conf import settings
from django.utils import timezone

from matches import queries
from matches.models import Ticket

REUSE_SECONDS = 1.0
ROWS_A_SECOND = 2_000
"""Each time a count grows by this many rows, it is reused for one second longer."""
PROCESSES = 20
"""A cached count assumes that up to this many processes admit tickets as fast as this one."""
LONG_QUEUE = 100
"""The queue's length is cached only from this size up."""


@dataclass
class _LastCount:
    value: int = 0
    taken_at: float = -math.inf
    _counted: int = 0

    @property
    def is_recent(self) -> bool:
        return time.monotonic() - self.taken_at < REUSE_SECONDS + self._counted / ROWS_A_SECOND

    def keep(self, counted: int) -> int:
        self.value, self._counted, self.taken_at = counted, counted, time.monotonic()
        return counted


_matches_at_most, _open_queue = _LastCount(), _LastCount()


def is_full() -> bool:
    """Return whether ARENA_MAX_MATCHES is reached. Two waiting tickets count as a match."""
    _matches_at_most.value += PROCESSES
    if _matches_at_most.is_recent and _matches_at_most.value < settings.ARENA_MAX_MATCHES:
        return False
    return _matches_at_most.keep(queries.count_open_or_coming()) >= settings.ARENA_MAX_MATCHES


def waiting() -> int:
    return Ticket.objects.filter(match=None, expires_at__gt=timezone.now()).count()


def queue_length(ticket: Ticket) -> int:
    """Count the tickets waiting in this one's party, or else the open queue, itself included."""
    if ticket.party:
        return max(1, queries.count_waiting_in(ticket.party))
    if _open_queue.is_recent and _open_queue.value >= LONG_QUEUE:
        return _open_queue.value
    return max(1, _open_queue.keep(queries.count_waiting_in("")))
