"""The Celery task that takes a house bot's, a hosted model's or the judges' turn.

It may run late, twice or never, so the match row decides whether there is anything to do.
"""

import logging
import traceback
from collections.abc import Callable

from celery import shared_task
from django.db import connection

from arena_lib.threads import OUTAGES, discard_connection
from matches import queries
from matches.actions import ending, rules_changes, saving, unstored_replies
from matches.actions.moving import MoveRefusedError
from matches.models import Match, Seat
from matches.runtime import call_slots, ladder_turns

logger = logging.getLogger(__name__)

WORKER_THREADS = call_slots.MODEL_CALLS + call_slots.MOST_RUN_TURNS + 8
"""The size of a worker's thread pool: a few more than can be waiting on calls at once.

The spare threads keep bots from waiting behind slow models.
"""


@shared_task(name=saving.TAKE_TURN)
def take_turn(match_id: int, move_count: int) -> None:
    take_if_due(match_id, move_count, ladder_turns.take)


def take_if_due(match_id: int, move_count: int, take: Callable[[Match, Seat | None], None]) -> None:
    """Call `take` with the match and the seat on turn, if this turn still awaits a worker.

    The seat is None on the judges' turn.
    """
    try:
        match, seat = queries.match_and_seat_on_turn(match_id)
        if match.has_other_rules:
            rules_changes.carry_over(match)
            match, seat = queries.match_and_seat_on_turn(match_id)
        if match.awaits_worker and match.move_count == move_count and not match.is_parked:
            take(match, seat)
    except MoveRefusedError:
        pass  # The match ended while the reply was being made.
    except OUTAGES as error:
        unstored_replies.report(error)
        discard_connection()
        logger.warning("A turn of match %s will be offered again: %r", match_id, error)
    except Exception:
        ending.abandon(match_id, move_count, "A house player failed.", traceback.format_exc())
    finally:
        connection.close()
