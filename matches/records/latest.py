"""Pages of ended public matches, latest to end first.

A page starts after a given match and is read from an index in order, so its cost does not depend
on how many matches there are, or on how deep it is. Nothing is counted.
"""

from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from matches.models import Match, Seat, Visibility
from matches.records.selection import Selection

Key = tuple[datetime, int]
"""When a match ended, and its id, which breaks ties."""


def latest(selection: Selection, count: int, before: Match | None = None) -> list[Match]:
    """Return the latest `count` selected matches that ended before the match `before`.

    The selection's `since` and `until` are not used.
    """
    matches = Match.objects.public().ended()
    if selection.player:
        keys = _keys_from_seats(selection, count, before)
    else:
        keys = _keys(selection.of(matches), "ended_at", "id", count, before)
    found = matches.filter(pk__in=[match_id for _, match_id in keys])
    return list(found.order_by("-ended_at", "-id"))


def _keys_from_seats(selection: Selection, count: int, before: Match | None) -> list[Key]:
    seats = Seat.objects.filter(selection.own_seat(), match__visibility=Visibility.PUBLIC)
    if selection.ladder:
        seats = seats.filter(match__ladder=selection.ladder)
    if selection.rated is not None:
        seats = seats.filter(match__rated=selection.rated)
    return _keys(seats.filter(selection.games()), "ended_at", "match_id", count, before)


def _keys(
    rows: QuerySet[Any], end: str, number: str, count: int, before: Match | None
) -> list[Key]:
    rows = rows.filter(Q((f"{end}__isnull", False)))
    if before:
        # The first condition is implied by the second, but only it can position an index scan.
        rows = rows.filter(
            Q((f"{end}__lte", before.ended_at)),
            Q((f"{end}__lt", before.ended_at)) | Q((f"{number}__lt", before.pk)),
        )
    return list(rows.order_by(f"-{end}", f"-{number}").values_list(end, number).distinct()[:count])
