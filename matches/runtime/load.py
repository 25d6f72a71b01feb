"""How busy the site is. Counting thousands of rows is slow, so recent counts are reused."""

import math
import time
from dataclasses import dataclass

from django.conf import settings
from django.utils import timezone

from arena_lib import sql
from matches.models import Ticket

WAITING = "match_id IS NULL AND expires_at > %s"
OPEN = "FROM matches_match m WHERE ended_at IS NULL AND run_id IS NULL"
REUSE_SECONDS = 1.0
ROWS_A_SECOND = 2_000
"""Each time a count grows by this many rows, it is reused for one second longer."""
PROCESSES = 20
"""A cached count assumes that up to this many processes admit tickets as fast as this one."""
LONG_QUEUE = 100
"""The queue's length is cached only from this size up."""

_COUNT_WAITING = f"SELECT count(*) FROM matches_ticket WHERE {WAITING}"
_COUNT_PARTY = f"{_COUNT_WAITING} AND party = %s"
_COUNT_OPEN_OR_COMING = f"SELECT count(*) + ({_COUNT_WAITING}) / 2 {OPEN}"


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
    """Whether ARENA_MAX_MATCHES is reached. Two waiting tickets count as a match."""
    _matches_at_most.value += PROCESSES
    if _matches_at_most.is_recent and _matches_at_most.value < settings.ARENA_MAX_MATCHES:
        return False
    return _matches_at_most.keep(_count(_COUNT_OPEN_OR_COMING)) >= settings.ARENA_MAX_MATCHES


def waiting() -> int:
    return _count(_COUNT_WAITING)


def queue_length(ticket: Ticket) -> int:
    """How many tickets wait in this ticket's party, or else in the open queue, including itself."""
    if ticket.party:
        return max(1, _count(_COUNT_PARTY, ticket.party))
    if _open_queue.is_recent and _open_queue.value >= LONG_QUEUE:
        return _open_queue.value
    return max(1, _open_queue.keep(_count(_COUNT_PARTY, "")))


def _count(statement: str, *values: object) -> int:
    return int(sql.run(statement, timezone.now(), *values)[0][0])
