"""Committing a change to a match, and notifying sockets and workers of it.

A move is a compare-and-set on the match's version and takes no lock. Rarer changes lock the row.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from arena_games.referee.pool import History
from arena_games.steps import JUDGE
from arena_lib import broker, sql
from matches import queries
from matches.models import Match, Report
from matches.processes.hub import Update, hub

logger = logging.getLogger(__name__)

TAKE_TURN = "matches.take_turn"
TAKE_RUN_TURN, ADVANCE_RUN = "tournaments.take_turn", "tournaments.advance"
OFFER_AGAIN = timedelta(seconds=3)
"""How long a turn waits for a worker before it is offered again, in case its task was lost."""
PACE = timedelta(seconds=0.5)
"""The pause before each turn of a demo match. The next sweep after it offers the turn."""

_SAVED = tuple(name for name in sql.columns(Match) if name != "visibility")
"""The columns that a change to a match stores.

`visibility` is left out. Hiding a match does not raise its version, so an older copy could
otherwise make it public again.
"""


def history_of(match: Match) -> History:
    def actions_from(start: int) -> list[str]:
        return [move.action for move in queries.moves_of(match, start, ("action",))]

    return History(match.setup, match.digest, actions_from, match.pk)


@contextmanager
def locked(match_id: int) -> Iterator[Match]:
    with transaction.atomic():
        yield queries.lock_matches([match_id])[0]


def save_change(match: Match) -> None:
    """Store a match whose row this transaction has locked."""
    save_changes([Update(match, [])])


def save_changes(changes: Sequence[Update]) -> None:
    for change in changes:
        change.match.version += 1
        transaction.on_commit(partial(announce, change))
    sql.update([change.match for change in changes], *_SAVED)


def start_turn(match: Match, *, keep_clock: bool = False) -> None:
    now = timezone.now()
    match.turn_started_at = now
    # No delay may void a match that waits for its judges, or for a run that was stopped.
    if match.to_move == JUDGE or (match.run_id and match.awaits_worker):
        match.deadline = None
    elif not keep_clock:
        match.deadline = now + timedelta(seconds=match.turn_seconds)
    match.lease = ""
    match.task_due = now + (PACE if match.paced else OFFER_AGAIN) if match.awaits_worker else None


def hold_clock(match: Match, seconds: float) -> None:
    """Give the seat on turn at least `seconds` more to move, unless the match has moved on."""
    least = timezone.now() + timedelta(seconds=seconds)
    same_turn = Match.objects.open().filter(pk=match.pk, move_count=match.move_count)
    same_turn.filter(deadline__lt=least).update(deadline=least)


def announce(change: Update) -> None:
    match = change.match
    hub.publish(("match", match.pk), match.version, change, match.followers or ())
    if match.awaits_worker and not match.paced:
        offer_turn(match)
    elif match.run_id and match.ended:
        broker.send(ADVANCE_RUN, match.run_id)


def offer_turn(match: Match) -> None:
    broker.send(TAKE_RUN_TURN if match.run_id else TAKE_TURN, match.pk, match.move_count)


def offer_again(match: Match) -> bool:
    """Offer a turn that is overdue or parked, unless the match has changed since it was loaded."""
    unchanged = Match.objects.open().filter(pk=match.pk, task_due=match.task_due)
    same_turn = unchanged.filter(move_count=match.move_count)
    if is_offered := bool(same_turn.update(task_due=timezone.now() + OFFER_AGAIN, lease="")):
        transaction.on_commit(partial(offer_turn, match))
    return is_offered


def park(match: Match) -> None:
    """Pause a run's match at this turn. No worker takes the turn until the run offers it again."""
    Match.objects.filter(pk=match.pk, move_count=match.move_count).update(task_due=None, lease="")


def report(match: Match, summary: str, detail: str) -> None:
    logger.error("%s: %s\n%s", match, summary, detail)
    Report.objects.create(match=match, summary=summary, detail=detail.replace("\0", ""))
