"""Telling our outages from players' own: each web process keeps a heartbeat."""

import uuid
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from matches.models import Match, Node, Pulse

THIS_NODE = uuid.uuid4()

BEAT_SECONDS = 0.5
MISSED_BEATS = timedelta(seconds=2)
"""Silence for this long is an outage."""
DEAD_AFTER = timedelta(seconds=10)
FORGOTTEN_AFTER = timedelta(days=1)


def beat() -> None:
    """Note that this process is up, and give every clock the time in which none was."""
    with transaction.atomic():
        pulse, _ = Pulse.objects.select_for_update().get_or_create(
            pk=1, defaults={"seen_at": timezone.now()}
        )
        now = timezone.now()
        if (outage := now - pulse.seen_at) > MISSED_BEATS:
            Match.objects.open().update(deadline=F("deadline") + outage, version=F("version") + 1)
            now = timezone.now()
        Pulse.objects.update(seen_at=now)
        if not Node.objects.filter(pk=THIS_NODE).update(seen_at=now):
            Node.objects.filter(seen_at__lt=now - FORGOTTEN_AFTER).delete()
            Node.objects.create(pk=THIS_NODE, seen_at=now)


def last_seen(node: uuid.UUID) -> datetime:
    seen_at = Node.objects.filter(pk=node).values_list("seen_at", flat=True).first()
    return seen_at or timezone.now() - FORGOTTEN_AFTER


def is_faltering(node: uuid.UUID) -> bool:
    return node != THIS_NODE and timezone.now() - last_seen(node) > MISSED_BEATS
