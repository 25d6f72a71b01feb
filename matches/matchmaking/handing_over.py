"""Giving a guest's seats, tickets and ratings to the account that the guest has signed in to."""

from dataclasses import dataclass

from django.db import transaction

from agents.models import Player
from leaderboard import transferring
from matches.matchmaking import one_match
from matches.models import Match, Seat, Ticket


@dataclass(frozen=True)
class HandOver:
    matches: int
    left_ratings: bool
    """Whether some of the matches still count for the guest's ratings, and not the account's."""


@transaction.atomic
def hand_over(guest: Player, account: Player) -> HandOver:
    """Move the guest's seats, tickets and ratings to the account.

    A game's rating moves only if the account has none in that game, as when a guest signs up.
    Otherwise the game's results stay the guest's, and so does the result of a match in progress. If
    they did not, anybody could play each match as a new guest and sign in only after a win.
    """
    both = [guest.pk, account.pk]
    one_match.lock(both)
    # With these locked, no match of either can end and be rated meanwhile.
    playing = Match.objects.open().filter(
        pk__in=Seat.objects.filter(player__in=both).values("match")
    )
    list(playing.select_for_update(no_key=True).order_by("pk").values_list("pk"))

    own_pools, guests_pools = map(transferring.rated_pools, (account, guest))
    for pool in sorted(guests_pools - own_pools):
        transferring.transfer(guest, account, pool)

    # A player takes one seat of a match, so a match between the two keeps the guest's name.
    seats = guest.seats.exclude(match__in=account.seats.values("match"))
    undecided = seats.filter(match__ended_at=None, match__rated=True).select_related("match")
    kept = [seat.pk for seat in undecided if (seat.match.ladder_id, seat.match.game) in own_pools]
    Seat.objects.filter(pk__in=kept).update(rated_as=guest)
    Ticket.objects.filter(player=guest).update(player=account)
    return HandOver(seats.update(player=account), bool(kept or guests_pools & own_pools))
