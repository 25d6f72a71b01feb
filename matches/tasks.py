"""The Celery task that takes a house bot's, a hosted model's or the judges' turn.

It may run late, twice or never, so the match row decides whether there is anything to do.
"""

import logging
import traceback
import uuid
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from celery import shared_task
from django.db import connection
from django.utils import timezone

from agents.models import Kind, Player
from agents.queries import player_with_endpoint
from arena_games.steps import JUDGE
from arena_lib import leases, sql
from arena_lib.threads import OUTAGES, discard_connection
from matches.actions import ending, rules_changes, saving
from matches.actions.moving import MoveRefusedError
from matches.judging import verdicts
from matches.models import Match
from matches.runtime import call_slots, turn_leases, unstored_replies, worker_turns

logger = logging.getLogger(__name__)

_RESTART = """
    UPDATE matches_match
    SET turn_started_at = %s, deadline = %s, lease = %s, task_due = coalesce(%s, task_due)
    WHERE id = %s AND move_count = %s AND ended_at IS NULL AND lease = '' RETURNING id
"""

WORKER_THREADS = call_slots.MODEL_CALLS + 8
"""The threads beyond the model calls are why bots never wait behind slow models."""


@shared_task(name=saving.TAKE_TURN)
def take_turn(match_id: int, move_count: int) -> None:
    try:
        match = rules_changes.carry_over(saving.load(match_id))
        if match.awaits_worker and match.move_count == move_count:
            _play(match)
    except MoveRefusedError:
        pass  # The match ended while we thought.
    except OUTAGES as error:
        unstored_replies.report(error)
        discard_connection()
        logger.warning("A turn of match %s will be offered again: %r", match_id, error)
    except Exception:
        ending.abandon(match_id, move_count, "A house player failed.", traceback.format_exc())
    finally:
        connection.close()


def _play(match: Match) -> None:
    if match.to_move == JUDGE:
        _call_models(match, None, partial(verdicts.by_the_panel, match))
        return
    assert match.to_move is not None
    seat = saving.seats_of(match)[match.to_move]
    player = player_with_endpoint(seat.stand_in_id or seat.player_id)
    setattr(seat, "stand_in" if seat.stand_in_id else "player", player)
    if player.kind == Kind.BOT:
        worker_turns.play(match, seat, player)
    else:
        _call_models(match, player, partial(worker_turns.play, match, seat, player))


def _call_models(match: Match, model: Player | None, play: Callable[[], None]) -> None:
    """The turn's clock starts with its call, so waiting for room is nobody's thinking time."""
    now, token = timezone.now(), uuid.uuid4().hex
    deadline = match.deadline and now + timedelta(seconds=match.turn_seconds)
    with call_slots.taken(model) as has_room:
        # Without room the sweeper offers the turn again. The lease has it paid for only once.
        lease = (token, now + leases.LEASE) if has_room else ("", None)
        if sql.run(_RESTART, now, deadline, *lease, match.pk, match.move_count) and has_room:
            match.lease = token
            with turn_leases.renewing(match.pk, token):
                play()
