"""Storing a row for each of many players, in parts, because on SQLite a write blocks moves.

Pass the rows as a generator, so that moves can be stored while it makes the next part.
"""

from collections.abc import Iterable
from contextlib import nullcontext
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet

from arena_lib import sql
from arena_lib.slices import in_slices
from leaderboard.models import PlayerSummary, Standing

R = TypeVar("R", Standing, PlayerSummary)

ROWS_A_PART = 250


def replace(stored: QuerySet[R], rows: Iterable[R]) -> None:
    """Replace all that is stored with these rows, which are in order of player."""
    with nullcontext() if connection.vendor == "sqlite" else transaction.atomic():
        rest = stored
        for part in in_slices(rows, ROWS_A_PART):
            if len(part) < ROWS_A_PART:
                _swap(rest, part)
                return
            _swap(rest.filter(player__lte=part[-1].player_id), part)
            rest = stored.filter(player__gt=part[-1].player_id)
        rest.delete()


def renew(stored: QuerySet[R], rows: Iterable[R]) -> None:
    """Replace the stored rows of the players in `rows`, and leave the other players' alone."""
    for part in in_slices(rows, ROWS_A_PART):
        _swap(stored.filter(player__in=[row.player_id for row in part]), part)


@transaction.atomic(savepoint=False)
def _swap(old: QuerySet[R], new: list[R]) -> None:
    old.delete()
    sql.insert(*new)
