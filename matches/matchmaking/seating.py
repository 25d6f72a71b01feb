"""Giving tickets their match, whoever chose the players."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from django.db import transaction
from django.utils import timezone

from agents.models import Kind, Player
from arena_lib import sql
from matches.matchmaking import one_match, parties, self_queueing
from matches.models import Match, Ticket
from matches.runtime.hub import Update, hub

_LOCK_TICKETS = """
    SELECT id, player_id, match_id FROM matches_ticket WHERE id = ANY(%s) ORDER BY id FOR UPDATE
"""

_recent_waits: deque[float] = deque(maxlen=100)


def average_wait() -> float:
    """The mean wait, in seconds, of the last tickets that this process paired."""
    return fmean(list(_recent_waits) or [0.0])


@transaction.atomic
def seat(
    tickets: Sequence[Ticket], house: Sequence[Player], start: Callable[[], Match]
) -> Match | None:
    """Call `start` if every ticket still waits and every house player is still free."""
    ids = [ticket.pk for ticket in tickets]
    hosted = [player for player in house if player.kind == Kind.HOSTED]
    people, party = one_match.people_among(ticket.player for ticket in tickets), tickets[0].party
    if people and not one_match.claim(people):
        return None
    if party and not parties.claim(party):
        return None
    if hosted and not self_queueing.claim_room(hosted):
        return None
    if sql.run(_LOCK_TICKETS, ids) != sorted((t.pk, t.player_id, None) for t in tickets):
        return None  # A player withdrew or signed in, or another process was quicker.
    match = start()
    sql.run("UPDATE matches_ticket SET match_id = %s WHERE id = ANY(%s)", match.pk, ids)
    if people:
        one_match.keep_only_invitations(people)
    if party:
        parties.use_up(party, match)
    transaction.on_commit(partial(_announce, tickets, match))
    return match


def _announce(tickets: Sequence[Ticket], match: Match) -> None:
    for ticket in tickets:
        _recent_waits.append((timezone.now() - ticket.created_at).total_seconds())
        hub.publish(("ticket", ticket.pk), 1, Update(match, []))
