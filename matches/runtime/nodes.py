"""Telling our outages from players' own: each web process keeps a heartbeat."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from arena_lib import sql
from matches.models import Match, Node, Pulse

THIS_NODE = uuid.uuid4()

BEAT_SECONDS = 0.5
MISSED_BEATS = timedelta(seconds=2)
"""Silence for this long is an outage."""
DEAD_AFTER = timedelta(seconds=10)
FORGOTTEN_AFTER = timedelta(days=1)

_up_since = [timezone.now()]
_replying: list[int] = []


def beat() -> None:
    """Note that this process is up, and give clocks the time in which it was not."""
    with transaction.atomic():
        pulse, _ = Pulse.objects.select_for_update().get_or_create(
            pk=1, defaults={"seen_at": timezone.now()}
        )
        clocks, later = Match.objects.open(), {"version": F("version") + 1}
        if (outage := timezone.now() - pulse.seen_at) > MISSED_BEATS:
            clocks.update(deadline=F("deadline") + outage, **later)
        if (silence := timezone.now() - last_seen(THIS_NODE)) > MISSED_BEATS:
            # Others may have been up meanwhile, but they could not reach our sockets.
            least = timezone.now() + min(silence, timedelta(seconds=settings.ARENA_TURN_SECONDS))
            clocks.filter(seats__node=THIS_NODE, deadline__lt=least).update(deadline=least, **later)
            _up_since[0] = timezone.now()
        now = timezone.now()
        Pulse.objects.update(seen_at=now)
        if not Node.objects.filter(pk=THIS_NODE).update(seen_at=now):
            Node.objects.filter(seen_at__lt=now - FORGOTTEN_AFTER).delete()
            Node.objects.create(pk=THIS_NODE, seen_at=now)


def last_seen(node: uuid.UUID) -> datetime:
    found = sql.load(Node, "WHERE id = %s", node)
    return found[0].seen_at if found else timezone.now() - FORGOTTEN_AFTER


def is_faltering(node: uuid.UUID) -> bool:
    return node != THIS_NODE and timezone.now() - last_seen(node) > MISSED_BEATS


def is_dead(node: uuid.UUID) -> bool:
    """After an outage of our own, the others get as long again to come back from it."""
    return last_seen(THIS_NODE) - max(last_seen(node), _up_since[0]) > DEAD_AFTER


@contextmanager
def holding_a_reply(match_id: int) -> Iterator[None]:
    """A reply that came in time must not lose on time because we are slow to commit it."""
    _replying.append(match_id)
    try:
        yield
    finally:
        _replying.remove(match_id)


def holds_a_reply(match_id: int) -> bool:
    return match_id in _replying
