"""The Celery task that reviews matches: first those that a reader asked for, then the latest.

Two tasks at once would only repeat work, so a cache key is a good enough lock.
"""

import time
from collections.abc import Iterable
from contextlib import suppress

from celery import shared_task
from django.core.cache import cache
from django.db import connection
from redis import RedisError

from arena_lib import broker
from matches.models import Match, Review
from matches.reviews import working

SWEEP_SECONDS = 30
LATEST = 2_000
"""How many of the latest matches a sweep covers. Others are reviewed when somebody opens them."""
BATCH, BATCH_SECONDS = 200, 10
REST = 3
"""The pause after a sweep, as a multiple of the time that it took."""
_BUSY, _RESTING = "reviews:busy", "reviews:resting"
_BUSY_SECONDS = 120


def ask_for(match_ids: Iterable[int]) -> None:
    Review.objects.bulk_create((Review(match_id=pk) for pk in match_ids), ignore_conflicts=True)


def offer() -> None:
    """Queue the review task if a sweep is due or a review was asked for, unless it is running.

    The leader calls this about once a second.
    """
    with suppress(RedisError):
        if cache.get(_BUSY):
            return
        sweep = cache.add(_RESTING, True, SWEEP_SECONDS)
        is_due = sweep or Review.objects.filter(done_at=None).exists()
        if is_due and cache.add(_BUSY, True, _BUSY_SECONDS):
            broker.send(review_matches.name, sweep)


@shared_task(name="matches.review_matches")
def review_matches(sweep: bool) -> None:
    started = time.monotonic()
    try:
        for match in _batch(sweep):
            working.review(match)
            if time.monotonic() > started + BATCH_SECONDS:
                break
    finally:
        connection.close()
        with suppress(RedisError):
            cache.set(_RESTING, True, max(SWEEP_SECONDS, REST * (time.monotonic() - started)))
            cache.delete(_BUSY)


def _batch(sweep: bool) -> list[Match]:
    asked = list(
        Review.objects.filter(done_at=None).order_by("-pk").values_list("pk", flat=True)[:BATCH]
    )
    batch = list(working.unreviewed(Match.objects.filter(pk__in=asked)))
    # Others may have been voided since, or need a program that this worker lacks.
    Review.objects.filter(pk__in=asked, done_at=None).exclude(match__in=batch).delete()
    if sweep and not batch:
        latest = Match.objects.ended().order_by("-ended_at").values_list("pk", flat=True)[:LATEST]
        batch = list(
            working.unreviewed(Match.objects.filter(pk__in=list(latest))).order_by("-id")[:BATCH]
        )
    return batch
