"""When the standings are refreshed: soon after a result, by one worker, and not all the time."""

import time
from contextlib import suppress
from datetime import timedelta

from celery import shared_task
from django.db import connection
from django.db.models import Max
from django.utils import timezone
from kombu.exceptions import OperationalError

from leaderboard.models import Refresh, Result

REST = 5
"""Times as long as a refresh took, before the next."""
LEASE = timedelta(minutes=2)
OFFER_AGAIN = timedelta(seconds=10)
LOOK_ANYWAY = timedelta(minutes=1)
"""A result can commit after one with a higher id, and so not look new."""


def offer_refresh() -> None:
    """Every web process calls this every second or so."""
    now = timezone.now()
    lease, _ = Refresh.objects.get_or_create(pk=1, defaults={"not_before": now})
    if now < lease.not_before + (LOOK_ANYWAY if _newest() == lease.newest_result else timedelta()):
        return
    offered = now + OFFER_AGAIN
    if Refresh.objects.filter(not_before=lease.not_before).update(not_before=offered):
        with suppress(OperationalError):  # The broker is down, so it is offered again later.
            refresh_standings.delay(offered.isoformat())


@shared_task(name="leaderboard.refresh_standings")
def refresh_standings(offer: str) -> None:
    from leaderboard.standings.refreshing import refresh  # Only workers need it.

    try:
        newest, started = _newest(), time.monotonic()
        offered = Refresh.objects.filter(not_before=offer)
        if offered.update(not_before=timezone.now() + LEASE, newest_result=newest):
            try:
                refresh()
            finally:
                rest = timedelta(seconds=REST * (time.monotonic() - started))
                Refresh.objects.update(not_before=timezone.now() + rest)
    finally:
        connection.close()


def _newest() -> int:
    return Result.objects.aggregate(newest=Max("id"))["newest"] or 0
