"""Committing a change to a match, and notifying sockets and workers of it.

A move is a compare-and-set on the match's version and takes no lock. Rarer changes lock the row.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from django.db import connection, transaction
from django.utils import timezone

from arena_games.referee.pool import History
from arena_games.steps import JUDGE
from arena_lib import broker, sql
from matches.models import Match, Move, Report, Seat
from matches.runtime.hub import Update, hub

logger = logging.getLogger(__name__)

TAKE_TURN = "matches.take_turn"
TAKE_RUN_TURN, ADVANCE_RUN = "tournaments.take_turn", "tournaments.advance"
OFFER_AGAIN = timedelta(seconds=3)
"""A turn that no worker has taken by then is offered again: its task may have been lost."""
PACE = timedelta(seconds=0.5)
"""The pause before each turn of a demo match. The next sweep after it offers the turn."""

_POSITION = (
    *("version", "move_count", "digest", "to_move", "turns", "written"),
    *("turn_started_at", "deadline", "task_due", "lease"),
)
_ADVANCE_AND_STORE = f"""
    WITH won AS (
        {sql.update_from_json(Match, _POSITION)} AND old.version = given.version - 1
        AND old.id = ANY(ARRAY(
            SELECT id FROM matches_match WHERE id = ANY(%s) FOR NO KEY UPDATE SKIP LOCKED
        ))
        RETURNING old.id
    )
    {sql.insert_from_json(Move)} WHERE match_id IN (SELECT id FROM won) RETURNING match_id
"""
_WAIT_ADVANCE_AND_STORE = _ADVANCE_AND_STORE.replace("SKIP LOCKED", "")


def load(match_id: int) -> Match:
    return sql.load(Match, "WHERE id = %s", match_id)[0]


def seats_of(match: Match) -> list[Seat]:
    return seats_of_each([match.pk])[match.pk]


def seats_of_each(match_ids: list[int]) -> dict[int, list[Seat]]:
    seats = defaultdict(list)
    for seat in sql.load(Seat, "WHERE match_id = ANY(%s) ORDER BY number", match_ids):
        seats[seat.match_id].append(seat)
    return seats


def moves_of(match: Match, after: int, columns: tuple[str, ...]) -> list[Move]:
    """Those after that number, as far as this copy of the match has got."""
    between = "WHERE match_id = %s AND number > %s AND number <= %s ORDER BY number"
    return sql.load(Move, between, match.pk, after, match.move_count, only=columns)


def history_of(match: Match) -> History:
    def actions_from(start: int) -> list[str]:
        return [move.action for move in moves_of(match, start, ("action",))]

    return History(match.setup, match.digest, actions_from, match.pk)


def save_moves(matches: Sequence[Match], moves: Sequence[Move], *, wait: bool) -> set[int]:
    """Store each match's move and new position, unless the match changed since it was loaded.

    Returns the ids of those that were stored. Without `wait`, a locked match is not stored.
    """
    ids = [match.pk for match in matches]
    for match in matches:
        match.version += 1
    if connection.vendor == "postgresql":
        rows = sql.as_json(matches, ("id", *_POSITION)), ids, sql.as_json(moves, sql.columns(Move))
        statement = _WAIT_ADVANCE_AND_STORE if wait else _ADVANCE_AND_STORE
        return {match_id for (match_id,) in sql.run(statement, *rows)}
    with transaction.atomic(savepoint=False):  # SQLite cannot update inside WITH.
        stored = dict(sql.run("SELECT id, version FROM matches_match WHERE id = ANY(%s)", ids))
        won = {match.pk for match in matches if stored.get(match.pk) == match.version - 1}
        sql.update([match for match in matches if match.pk in won], *_POSITION)
        sql.insert(*(move for move in moves if move.match_id in won))
    return won


@contextmanager
def locked(match_id: int) -> Iterator[Match]:
    with transaction.atomic():
        yield sql.load(Match, "WHERE id = %s FOR NO KEY UPDATE", match_id)[0]


def save_change(match: Match) -> None:
    """Store a match whose row this transaction has locked."""
    save_changes([Update(match, [])])


def save_changes(changes: Sequence[Update]) -> None:
    for change in changes:
        change.match.version += 1
        transaction.on_commit(partial(announce, change))
    sql.update([change.match for change in changes])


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
    """Leave the seat on turn at least this long, unless the match has moved on."""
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
    """Leave a run's match at this turn, until the run offers it again."""
    Match.objects.filter(pk=match.pk, move_count=match.move_count).update(task_due=None, lease="")


def report(match: Match, summary: str, detail: str) -> None:
    logger.error("%s: %s\n%s", match, summary, detail)
    Report.objects.create(match=match, summary=summary, detail=detail.replace("\0", ""))
