"""Starting a match of a phase, unless the phase has closed meanwhile."""

from collections.abc import Sequence

from django.db import transaction

from agents.models import Player
from arena_games.steps import Setup
from competitions.models import Phase, PhaseState
from matches.actions import starting
from matches.matchmaking import seating
from matches.models import Match, Ticket
from tournaments.models import Fixture


def start(
    phase: Phase,
    setup: Setup,
    players: Sequence[Player],
    tickets: Sequence[Ticket],
    fixture: Fixture | None = None,
) -> Match | None:
    """Start a match, or return None if the phase, fixture or tickets are no longer available.

    `players` are in seat order. Those without a ticket are house players.
    """
    new = starting.queue_match(
        players, rated=True, ladder=phase.ladder_id, visibility=phase.visibility
    )
    draft = starting.Draft(new, setup, starting.opening_of(setup), players)
    with transaction.atomic():
        if not (lock_if_open(phase) and phase.starts_matches):
            return None
        if fixture and not phase.appointments.unplayed().filter(fixture=fixture).exists():
            return None
        match = seating.seat(seating.Pairing(tickets, draft))
        if fixture and match:
            Fixture.objects.filter(pk=fixture.pk).update(match=match)
        return match


def lock_if_open(phase: Phase) -> bool:
    """Lock the phase's row if the phase is open, and return whether it is.

    Whoever changes a phase's state or its fixtures must hold this lock.
    """
    still_open = Phase.objects.filter(pk=phase.pk, state=PhaseState.OPEN)
    return still_open.select_for_update(no_key=True).only("id").first() is not None
