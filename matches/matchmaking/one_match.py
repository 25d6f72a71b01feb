"""A person plays one match at a time, however many tabs they have open.

Each tab may hold a ticket. An invitation's ticket stays while its holder plays something else,
because friends are on their way. Any other ticket gives way to a newer one and to a match:
a forgotten tab must not start a rated match later.
"""

from collections.abc import Collection, Iterable, Iterator

from agents.models import Kind, Player
from arena_games.steps import JUDGE
from matches.matchmaking import parties
from matches.models import Match, Seat, Ticket


def people_among(players: Iterable[Player]) -> set[int]:
    return {player.pk for player in players if player.kind == Kind.HUMAN}


def open_match_of(player: Player) -> Match | None:
    """Return the player's oldest open match that it has not left, if any."""
    return next((seat.match for seat in _open_seats([player.pk])), None)


def busy(people: Collection[int]) -> set[int]:
    """Return the ids of those among these people who are playing a match."""
    return {seat.player_id for seat in _open_seats(people)} if people else set()


def lock(people: Collection[int]) -> None:
    """Lock these people's rows, so that no other process seats them until this transaction ends."""
    rows = Player.objects.select_for_update(no_key=True).filter(pk__in=people).order_by("pk")
    list(rows.values_list("pk"))


def claim(people: Collection[int]) -> bool:
    """Lock people who are about to take seats, and check that they are still free."""
    lock(people)
    return not busy(people)


def make_way_for_ticket(person: Player, party: str) -> None:
    Ticket.objects.filter(player=person, party=party, match=None).delete()
    if not parties.is_invitation(party):
        keep_only_invitations([person.pk])


def keep_only_invitations(people: Collection[int]) -> None:
    waiting = Ticket.objects.filter(player__in=people, match=None)
    others = [ticket.pk for ticket in waiting if not parties.is_invitation(ticket.party)]
    waiting.filter(pk__in=others).delete()


def _open_seats(players: Collection[int]) -> Iterator[Seat]:
    seats = Seat.objects.filter(player__in=players, left="", match__ended_at=None)
    for seat in seats.select_related("match").order_by("match"):
        # A verdict may wait for the judges' budget, and the players have had their last turns.
        awaits_verdict = seat.match.to_move == JUDGE and len(seat.match.turns) > 1
        if not (awaits_verdict or seat.number in seat.match.worker_seats):
            yield seat
