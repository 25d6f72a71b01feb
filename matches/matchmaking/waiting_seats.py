"""Who has a seat so far in a match that is yet to start, for those who wait for it."""

from dataclasses import dataclass

from agents.models import Player
from leaderboard.queries import ladder_of
from matches.matchmaking import one_match, parties
from matches.matchmaking.play_requests import PlayRequest


@dataclass(frozen=True)
class WaitingSeat:
    name: str = ""
    """The name to show, or an empty string if nobody has the seat."""
    busy: bool = False
    """Whether the seat's player must finish another match first."""


def seats_for(play_request: PlayRequest, viewer: Player | None) -> list[WaitingSeat]:
    """Return the seats to show on a waiting page, taken ones first.

    A request that names its opponent shows none, since bots take any other seats.
    """
    if play_request.opponent:
        return []
    size = play_request.seats
    if play_request.party:
        taken = _of_party(play_request.party, viewer)
    else:
        assert viewer is not None
        taken = [
            WaitingSeat("You"),
            *[WaitingSeat("Somebody")] * _others_waiting(play_request, viewer),
        ]
    return [*taken, *[WaitingSeat()] * size][:size]


def _of_party(party: str, viewer: Player | None) -> list[WaitingSeat]:
    tickets = parties.waiting_in(party).select_related("player")
    members = sorted(dict.fromkeys(ticket.player for ticket in tickets), key=lambda p: p != viewer)
    busy = one_match.busy(one_match.people_among(members))
    return [
        WaitingSeat("You" if member == viewer else member.name, member.pk in busy)
        for member in members
    ]


def _others_waiting(play_request: PlayRequest, viewer: Player) -> int:
    """Count the other players who wait for the request's smallest game.

    In a game for two the count is 0, since anybody else would have been paired already.
    """
    game = min(play_request.games, key=lambda game: game.seats)
    if game.seats <= 2:
        return 0
    tickets = parties.waiting_in("").filter(
        ladder=ladder_of(viewer.pk).pk,
        opponent=None,
        games__icontains=f'"{game.id}"',  # SQLite cannot look for an item in a JSON list.
    )
    return tickets.exclude(player=viewer).values("player").order_by().distinct().count()
