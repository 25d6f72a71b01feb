"""Parties: people who wait only for each other, by an invitation or for a rematch.

A party plays one match. It may try again if that match is void.
"""

import secrets

from django.db.models import QuerySet
from django.utils import timezone

from matches.models import Match, Party, Status, Ticket

_REMATCH = "rematch "


def for_invitation() -> str:
    return secrets.token_urlsafe(9)


def for_rematch(match_id: int) -> str:
    return f"{_REMATCH}{match_id}"


def is_invitation(party: str) -> bool:
    return bool(party) and not party.startswith(_REMATCH)


def earlier_match_id(party: str) -> int | None:
    """Return the id of the match that a rematch's party follows, or None for any other party."""
    return int(party.removeprefix(_REMATCH)) if party.startswith(_REMATCH) else None


def waiting_in(party: str) -> QuerySet[Ticket]:
    """Return the party's waiting tickets, oldest first. An empty party means the open queue."""
    waiting = Ticket.objects.filter(party=party, match=None, expires_at__gt=timezone.now())
    return waiting.order_by("id")


def match_of(party: str) -> Match | None:
    """Return the match that the party has had, if it has had one that is not void."""
    if not party:
        return None
    return Match.objects.filter(parties=party).exclude(status=Status.VOID).first()


def claim(party: str) -> bool:
    """Lock the party for this transaction, and check that it has had no match.

    A ticket that was made just as its match began is deleted, so that its page stops waiting.
    """
    Party.objects.select_for_update().get_or_create(key=party)
    if match_of(party) is None:
        return True
    Ticket.objects.filter(party=party, match=None).delete()
    return False


def use_up(party: str, match: Match) -> None:
    """Record the party's match, and delete the tickets for which it had no seat."""
    Party.objects.filter(key=party).update(match=match)
    Ticket.objects.filter(party=party, match=None).delete()
