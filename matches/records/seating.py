"""Who sat in each of many matches, read in one query."""

from collections import defaultdict
from collections.abc import Sequence

from matches.models import Match, Seat


def seats_by_match(matches: Sequence[Match]) -> dict[int, list[Seat]]:
    """Return each match's seats in order, with their players, by the match's id."""
    seats = defaultdict(list)
    for seat in Seat.objects.filter(match__in=matches).select_related("player"):
        seats[seat.match_id].append(seat)
    return seats
