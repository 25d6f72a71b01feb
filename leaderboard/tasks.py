"""Celery tasks that refit the standings after new results, and compute cited boards."""

import threading
from datetime import timedelta

from celery import shared_task
from django.db import connection
from django.db.models import Max, Q
from django.utils import timezone

from arena_lib import broker, child_process, leases
from leaderboard.models import Rating, Refresh, Result, Snapshot

REST = 5
"""The pause after a refresh, as a multiple of the CPU time that it took."""
SNAPSHOT_LEASE = timedelta(minutes=2)
OFFER_AGAIN = timedelta(seconds=10)
REFRESH_ANYWAY = timedelta(minutes=1)
"""Refresh this often even if no result looks new: one can commit after another with a higher id."""

RESULTS_A_RATING = 10
"""How many results each rating counts as when a refit's size is estimated.

A fit among a thousand players is a long one, however few their results.
"""

_UNFINISHED = -2

_one_snapshot = threading.Lock()
"""One snapshot is computed at a time, since each may take a gigabyte of memory."""


def offer_refresh() -> None:
    """Queue a refit of the standings if one is due.

    The leading web process calls this every second or so.
    """
    now = timezone.now()
    lease, _ = Refresh.objects.get_or_create(pk=1, defaults={"not_before": now})
    if now < lease.not_before + (
        REFRESH_ANYWAY if _newest() == lease.newest_result else timedelta()
    ):
        return
    offered = now + OFFER_AGAIN
    if Refresh.objects.filter(not_before=lease.not_before).update(not_before=offered):
        broker.send(refresh_standings.name, offered.isoformat())


@shared_task(name="leaderboard.refresh_standings")
def refresh_standings(offer: str) -> None:
    try:
        newest, started = _newest(), leases.cpu_seconds()
        offered = Refresh.objects.filter(not_before=offer)
        # Until it has succeeded the results look new, so one that is cut short is soon made again.
        if offered.update(not_before=timezone.now() + leases.LEASE, newest_result=_UNFINISHED):
            with leases.renewing(lambda until: Refresh.objects.update(not_before=until)):
                size = newest + RESULTS_A_RATING * Rating.objects.count()
                child_process.run(size, "leaderboard.standings.refreshing.refresh")
            Refresh.objects.filter(newest_result=_UNFINISHED).update(newest_result=newest)
            rest = timedelta(seconds=REST * (leases.cpu_seconds() - started))
            Refresh.objects.update(not_before=timezone.now() + rest)
    finally:
        connection.close()


def offer_snapshot(snapshot: Snapshot) -> None:
    """Queue the task that computes a snapshot, unless it was queued recently.

    The snapshot's page calls this while it waits, so a task that was lost is queued again.
    """
    now = timezone.now()
    due = Q(offered_at=None) | Q(offered_at__lt=now - SNAPSHOT_LEASE)
    if Snapshot.objects.filter(due, pk=snapshot.pk).update(offered_at=now):
        broker.send(work_out_snapshot.name, snapshot.pk, snapshot.results)


@shared_task(name="leaderboard.work_out_snapshot")
def work_out_snapshot(key: str, results: int) -> None:
    try:
        # Waiting would block a thread that turns need.
        if not _one_snapshot.acquire(blocking=False):
            Snapshot.objects.filter(pk=key).update(offered_at=None)
            return
        try:
            child_process.run(results, "leaderboard.citing.snapshots.compute", key)
        finally:
            _one_snapshot.release()
    finally:
        connection.close()


def _newest() -> int:
    return Result.objects.aggregate(newest=Max("id"))["newest"] or 0
