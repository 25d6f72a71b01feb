"""The Celery task that opens and closes phases and refits their standings."""

import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from celery import shared_task
from django.db import connection
from django.utils import timezone
from kombu.exceptions import OperationalError

from competitions.actions import phases
from competitions.models import Competition, Phase, PhaseState

REST = 5
"""The pause after a run, as a multiple of the time that it took."""
LONGEST_REST = timedelta(seconds=20)
OFFER_AGAIN = timedelta(seconds=5)
LEASE = timedelta(seconds=30)
"""After this the work is offered again. Doing it twice at once wastes time, and does no harm."""


def offer_upkeep(unclosed: Iterable[Phase]) -> None:
    now = timezone.now()
    wanting = {p.competition for p in unclosed if p.state != PhaseState.PENDING or p.is_due(now)}
    for competition in wanting:
        due = Competition.objects.filter(pk=competition.pk, upkeep_at=competition.upkeep_at)
        if competition.upkeep_at <= now and due.update(upkeep_at=now + OFFER_AGAIN):
            with suppress(OperationalError):  # The broker is down, so it is offered again later.
                keep_up.delay(competition.pk, (now + OFFER_AGAIN).isoformat())


@shared_task(name="competitions.keep_up")
def keep_up(competition_id: int, offer: str) -> None:
    own, started = Competition.objects.filter(pk=competition_id), time.monotonic()
    try:
        if own.filter(upkeep_at=offer).update(upkeep_at=timezone.now() + LEASE):
            phases.keep_up(own.get())
            rest = timedelta(seconds=REST * (time.monotonic() - started))
            own.update(upkeep_at=timezone.now() + min(rest, LONGEST_REST))
    finally:
        connection.close()
