"""The rows of the results export for unrated matches, which have no stored results."""

from collections.abc import Iterator, Sequence
from typing import Any

from matches.actions import placings
from matches.models import Match, Status
from matches.records.seating import seats_by_match


def of_matches(matches: Sequence[Match]) -> Iterator[dict[str, Any]]:
    """Yield each seat's result as it would have been if its match had been rated.

    A match that was not played out, because it is void or asked for one move, ranks nobody.
    """
    if not matches:
        return
    seats = seats_by_match(matches)
    placed = [
        placings.Placed(match, own, placings.results(match, own, [s.reward or 0.0 for s in own]))
        for match in matches
        for own in [seats[match.pk]]
    ]
    placings.add_statistics_together(placed)
    for match, own, results in placed:
        has_no_result = match.status == Status.VOID or match.last_move is not None
        for seat, result in zip(own, results, strict=True):
            row = vars(result) | {"player": seat.player.name, "kind": seat.player.kind}
            row |= {"outcome": seat.outcome, "counted": seat.outcome == result.outcome}
            yield row | {"rank": None, "reward": None} if has_no_result else row
