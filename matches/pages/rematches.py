"""What a seat is offered after its match. An offer of a rematch lasts as long as its ticket."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from matches.matchmaking import parties
from matches.matchmaking.play_requests import PlayRequest
from matches.models import Match, Seat

WATCHED_FOR = timedelta(hours=1)
"""For this long after a match, its page keeps asking whether a rematch is on offer."""


@dataclass(frozen=True)
class Rematch:
    keeps_opponents: bool
    with_people: bool = False
    offers: int = 0
    """How many of the other players are waiting for the rematch."""
    match: Match | None = None
    """The rematch itself, once it has begun."""
    may_change: bool = False

    @property
    def state(self) -> str:
        """A short string that changes whenever the rematch buttons would."""
        return f"{self.offers}-{self.match is not None:d}-{self.may_change:d}"


def rematch_for(seat: Seat) -> Rematch:
    again, ended_at = PlayRequest.again(seat), seat.match.ended_at
    if not (again.party and ended_at):
        return Rematch(keeps_opponents=again.opponent is not None)
    if match := parties.match_of(again.party):
        return Rematch(keeps_opponents=False, with_people=True, match=match)
    offers = parties.waiting_in(again.party).exclude(player=seat.player_id).count()
    may_change = offers > 0 or timezone.now() - ended_at < WATCHED_FOR
    return Rematch(keeps_opponents=True, with_people=True, offers=offers, may_change=may_change)
