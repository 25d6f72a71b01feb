"""How a change to a match is committed and made known.

A move is a compare-and-set on the match's version and takes no lock. Rarer changes lock the row.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from celery import current_app
from django.db import connection, models, transaction
from django.utils import timezone

from matches.hub import Update, hub
from matches.models import Match, Move, Report

logger = logging.getLogger(__name__)

TAKE_TURN = "matches.take_turn"
OFFER_AGAIN = timedelta(seconds=3)
"""A turn that no worker has taken by then is offered again: its task may have been lost."""
PACE = timedelta(seconds=0.5)
"""A paced match's turns are left for the sweeper to offer, after this and up to a sweep more."""

_MATCH_COLUMNS: list[Any] = [
    Match._meta.get_field(name)
    for name in (
        *("version", "move_count", "digest", "to_move", "turns"),
        *("turn_started_at", "deadline", "task_due", "lease"),
    )
]
_MOVE_COLUMNS: list[Any] = [field for field in Move._meta.fields if not field.primary_key]
_SELECT = "SELECT * FROM matches_match WHERE id = %s"
_UPDATE = "UPDATE matches_match SET {} WHERE id = %s AND version = %s".format(
    ", ".join(f'"{field.column}" = %s' for field in _MATCH_COLUMNS)
)
_INSERT = "INSERT INTO matches_move ({}) SELECT {}".format(
    ", ".join(f'"{field.column}"' for field in _MOVE_COLUMNS),
    ", ".join("%s" for _ in _MOVE_COLUMNS),
)
_BOTH = f"WITH won AS ({_UPDATE} RETURNING id) {_INSERT} FROM won"


def load(match_id: int) -> Match:
    """`Match.objects.get`, without compiling a query for every move."""
    match: Match = Match.objects.raw(_SELECT, [match_id])[0]
    return match


def save_move(match: Match, move: Move) -> bool:
    """Store the move and the match's new position, unless the match changed since it was loaded."""
    match.version += 1
    update = [*_values(match, _MATCH_COLUMNS), match.pk, match.version - 1]
    insert = _values(move, _MOVE_COLUMNS)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_BOTH, update + insert)
            return bool(cursor.rowcount)
        with transaction.atomic():  # SQLite cannot update inside WITH.
            cursor.execute(_UPDATE, update)
            if won := bool(cursor.rowcount):
                cursor.execute(_INSERT, insert)
        return won


def _values(row: models.Model, fields: list[Any]) -> list[Any]:
    return [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]


@contextmanager
def locked(match_id: int) -> Iterator[Match]:
    with transaction.atomic():
        yield Match.objects.select_for_update(no_key=connection.vendor != "sqlite").get(pk=match_id)


def save_change(match: Match, move: Move | None = None) -> None:
    """Store a match whose row this transaction has locked."""
    match.version += 1
    match.save()
    transaction.on_commit(lambda: announce(match, move))


def start_turn(match: Match, *, keep_clock: bool = False) -> None:
    now = timezone.now()
    match.turn_started_at = now
    if match.turn_seconds and not keep_clock:
        match.deadline = now + timedelta(seconds=match.turn_seconds)
    match.lease = ""
    match.task_due = now + (PACE if match.paced else OFFER_AGAIN) if match.awaits_worker else None


def announce(match: Match, move: Move | None = None) -> None:
    hub.publish(("match", match.pk), match.version, Update(match, [move] if move else []))
    if match.awaits_worker and not match.paced:
        offer_turn(match.pk, match.move_count)


def offer_turn(match_id: int, move_count: int) -> None:
    try:
        current_app.send_task(TAKE_TURN, [match_id, move_count], ignore_result=True)
    except Exception as error:
        logger.warning("A turn of match %s waits for the broker: %r", match_id, error)


def report(match: Match, summary: str, detail: str) -> None:
    logger.error("%s: %s\n%s", match, summary, detail)
    Report.objects.create(match=match, summary=summary, detail=detail.replace("\0", ""))
