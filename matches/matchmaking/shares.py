"""How much of the site one owner, and one address, may hold. A player with no owner is its own."""

from collections.abc import Iterator

from django.conf import settings
from django.db.models import Q

from agents.models import Kind, Player
from agents.queries import players_of_address, players_of_owner
from matches import queries
from matches.models import Seat

OWNERS_SHARE, ADDRESS_SHARE = 1 / 4, 1 / 2
LEAST_SHARE = 2
HOSTED_MATCHES = 256
"""The most open matches of one owner's hosted models together.

More would wait long for their owner's share of calls.
"""


def refusal(player: Player) -> str:
    """Return why the player may take no further ticket or seat, or an empty string if it may."""
    if player.is_operators:
        return ""
    for who, share, players in _holders(player):
        most = max(LEAST_SHARE, int(share * settings.ARENA_MAX_MATCHES))
        if queries.count_places_held(players) >= most:
            return (
                f"{who} may have {most:,} matches and places in the queue on this site. "
                "A match counts until it has ended."
            )
    return ""


def _holders(player: Player) -> Iterator[tuple[str, float, list[int]]]:
    if player.owner_id:
        yield "One account", OWNERS_SHARE, players_of_owner(player.owner_id)
    else:
        yield "One player", OWNERS_SHARE, [player.pk]
    if player.address and settings.ARENA_RATE_LIMITS:
        neighbours = players_of_address(player.address)
        yield "The players from one address", ADDRESS_SHARE, neighbours


def may_host_another(model: Player) -> bool:
    if model.owner_id is None:
        return True
    own = Q(player__owner=model.owner_id, player__kind=Kind.HOSTED)
    return Seat.objects.filter(own, ended_at=None, match__ended_at=None).count() < HOSTED_MATCHES
