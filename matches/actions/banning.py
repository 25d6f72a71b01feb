"""Banning players and stopping accounts. Both take effect at once, in mid-match too."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from agents.models import Player
from matches.actions import ending, saving
from matches.models import Left, Match, Seat, Status, Ticket


def ban(players: QuerySet[Player]) -> list[Player]:
    """Returns those that were not banned before."""
    chosen = list(players)
    Player.objects.filter(pk__in=players).update(banned=True, banned_with_account=False)
    remove_from_play(chosen)
    return [player for player in chosen if not player.banned]


def lift_bans(players: QuerySet[Player]) -> list[Player]:
    """Returns those that may play again. A stopped account's players stay banned."""
    lifted = list(players.filter(banned=True).exclude(owner__is_active=False))
    Player.objects.filter(pk__in=[player.pk for player in lifted]).update(
        banned=False, banned_with_account=False
    )
    return lifted


def stop_account(account: User) -> list[Player]:
    """Sign the account out and ban its players. Returns those that were not banned before."""
    with transaction.atomic():
        User.objects.filter(pk=account.pk).update(is_active=False)
        allowed = account.players.filter(banned=False)
        players = list(allowed)
        allowed.update(banned=True, banned_with_account=True)
    remove_from_play(players)
    return players


@transaction.atomic
def restore_account(account: User) -> list[Player]:
    """Undo `stop_account`. A player that was banned for itself stays banned."""
    User.objects.filter(pk=account.pk).update(is_active=True)
    return lift_bans(account.players.filter(banned_with_account=True))


def remove_from_match(seat: Seat, how: str = "banned") -> None:
    """The seat resigns. A match that has not begun is void instead."""
    with saving.locked(seat.match_id) as match:
        if match.status == Status.WAITING:
            ending.void(match, f"{seat} was {how} before the match began.")
        else:
            ending.forfeit(match, seat.number, Left.RESIGNED, f"{seat} was {how}.")


def remove_from_play(players: Sequence[Player], how: str = "banned") -> None:
    # Tickets go first. That waits for a pairing in progress, so its match is found below.
    Ticket.objects.filter(player__in=players, match=None).delete()
    open_matches = Match.objects.open().from_the_queue()
    for seat in Seat.objects.filter(player__in=players, match__in=open_matches).order_by("match"):
        remove_from_match(seat, how)
