"""Pages of a competition's matches and fixtures, for the public and for a team."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from agents.models import Player
from competitions.models import Appointment, Phase
from matches.models import Left, Matches

PAGE_SIZE = 50


@dataclass(frozen=True)
class FixtureRow:
    appointment: Appointment
    names: list[str]
    """The players' names in alphabetical order, since in some games a seat gives a role away."""
    state: str
    late: list[str]
    """The names of the players that have missed a call."""


def of_matches(matches: Matches, number: str | None, size: int = PAGE_SIZE) -> Page[Any]:
    latest = matches.order_by("-id").prefetch_related("seats__player")
    return Paginator(latest, size).get_page(number)


def of_fixtures(
    phase: Phase, appointments: QuerySet[Appointment], number: str | None, *, discreet: bool
) -> tuple[Page[Any], list[FixtureRow]]:
    """Return a page of appointments and its rows.

    With `discreet`, a forfeit looks like any played match, and missed calls are left out.
    """
    page = Paginator(appointments.select_related("fixture__match"), PAGE_SIZE).get_page(number)
    fixtures = [each.fixture for each in page]
    players = Player.objects.in_bulk({player for each in fixtures for player in each.lineup})
    absences = phase.matches().filter(pk__in=[each.match_id for each in fixtures if each.match_id])
    forfeited = set(absences.filter(seats__left=Left.NO_SHOW).values_list("pk", flat=True))
    rows = [
        FixtureRow(
            each,
            sorted((players[player].name for player in each.fixture.lineup), key=str.casefold),
            _state(each, each.fixture.match_id in forfeited and not discreet),
            [] if discreet or each.fixture.match else [players[p].name for p in each.missed],
        )
        for each in page
    ]
    return page, rows


def _state(appointment: Appointment, forfeited: bool) -> str:
    if (fixture := appointment.fixture).has_result:
        return "forfeited" if forfeited else "played"
    if appointment.cancelled:
        return "cancelled"
    return "in progress" if fixture.match and not fixture.match.ended else "to play"
