"""Banning players and stopping accounts. Both take effect at once, in mid-match too."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from agents import api_keys, sign_ins
from agents.models import ApiKey, Player
from matches.actions import ending, saving
from matches.models import Left, Match, Seat, Status, Ticket


def ban(players: QuerySet[Player]) -> list[Player]:
    """Ban the players in all their versions. Returns those that were not banned before."""
    # A choice of players may depend on whether they are banned, so it is read only once.
    named = Player.objects.filter(pk__in=[player.pk for player in players])
    with transaction.atomic():
        # This waits for a new version that is being saved, so that it is found below.
        list(named.with_other_versions().select_for_update(no_key=True).order_by("pk"))
        chosen = list(named.with_other_versions())
        named.with_other_versions().update(banned=True, banned_with_account=False)
    remove_from_play(chosen)
    return [player for player in chosen if not player.banned]


def lift_bans(players: QuerySet[Player]) -> list[Player]:
    """Unban the players in all their versions, and return those that may play again.

    A stopped account's players stay banned.
    """
    versions = Player.objects.filter(pk__in=players).with_other_versions()
    lifted = list(versions.filter(banned=True).exclude(owner__is_active=False))
    Player.objects.filter(pk__in=[player.pk for player in lifted]).update(
        banned=False, banned_with_account=False
    )
    return lifted


def stop_account(account: User) -> list[Player]:
    """Sign the account out, revoke its keys and ban its players.

    Returns those that were not banned before.
    """
    with transaction.atomic():
        User.objects.filter(pk=account.pk).update(is_active=False)
        api_keys.revoke(account.api_keys.all())
        allowed = account.players.filter(banned=False)
        players = list(allowed)
        allowed.update(banned=True, banned_with_account=True)
    remove_from_play(players)
    return players


def restore_accounts(accounts: Sequence[User]) -> dict[User, list[Player]]:
    """Undo `stop_account`, and return each account's players that may play again.

    A player that was banned for itself stays banned. Whoever was signed in must sign in again,
    and make new API keys, since an account may have been stopped because somebody else had got
    into it.
    """
    sign_ins.end_all(accounts)
    api_keys.revoke(ApiKey.objects.filter(owner__in=accounts))
    with transaction.atomic():
        User.objects.filter(pk__in=[account.pk for account in accounts]).update(is_active=True)
        return {
            account: lift_bans(account.players.filter(banned_with_account=True))
            for account in accounts
        }


def remove_from_match(seat: Seat, how: str = "banned") -> None:
    """Make the seat resign, or void its match if that has not begun."""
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
