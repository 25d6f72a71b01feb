"""The Celery tasks of runs, and the loop in each worker that offers a run that is due.

They may run late, twice or never, so the rows decide whether there is anything to do.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from celery import shared_task
from django.db import connection
from django.utils import timezone

from arena_games.referee.children import RefereeUnavailableError
from arena_lib import broker, priority
from arena_lib.threads import OUTAGES, discard_connection
from matches.actions import saving
from matches.runtime import call_slots
from matches.tasks import take_if_due
from tournaments.models import Run
from tournaments.playing import advancing, assessments, hosts, turns

logger = logging.getLogger(__name__)

OFFER_SECONDS = 1.0


@shared_task(name=saving.TAKE_RUN_TURN)
def take_turn(match_id: int, move_count: int) -> None:
    """Take the turn, and those that follow it, since this worker has the match at hand."""
    with broker.capturing(saving.TAKE_RUN_TURN) as due:
        due.append((match_id, move_count))
        while due:
            with call_slots.taken_by_a_run(turn := due.pop()) as has_room:
                if has_room:
                    with priority.low():
                        take_if_due(turn[0], turn[1], turns.take)


@shared_task(name=saving.ADVANCE_RUN)
def advance(run_id: int) -> None:
    with _handling_errors(run_id, "advanced", OUTAGES):
        advancing.advance(run_id)


@shared_task(name=assessments.ASSESS)
def assess(run_id: int) -> None:
    passing = (*OUTAGES, RefereeUnavailableError)
    with (
        _handling_errors(run_id, "assessed", passing),
        call_slots.taken_by_a_run(object()) as has_room,
    ):
        if has_room:
            assessments.assess_waiting(run_id)


@contextmanager
def _handling_errors(
    run_id: int, done: str, passing: tuple[type[Exception], ...]
) -> Iterator[None]:
    """Handle errors in a run's task: a `passing` one waits for a retry, and others end the run."""
    try:
        yield
    except passing as error:
        discard_connection()
        logger.warning("Run %s will be %s again: %r", run_id, done, error)
    except Exception as error:
        logger.exception("Run %s could not be %s.", run_id, done)
        advancing.abandon(run_id, f"Arena failed: {error!r}")
    finally:
        connection.close()


def keep_offering(*, is_shared: bool) -> None:
    """Queue an advance for each run that is due, once a second for ever.

    With `is_shared`, also record this worker's heartbeat, so that it counts as one of the site's.
    """
    while True:
        try:
            if is_shared:
                hosts.note_worker()
            due = Run.objects.filter(host=hosts.own(), due_at__lte=timezone.now())
            for run_id in due.values_list("pk", flat=True):
                hosts.ask_to_advance(run_id)
        except OUTAGES:
            discard_connection()
        except Exception:
            logger.exception("Runs were not offered, and will be tried again.")
        connection.close()
        time.sleep(OFFER_SECONDS)
