"""Pages of a competition's matches and fixtures, for the public and for a team."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from agents.models import Player
from competitions.models import Fixture, Phase
from matches.models import Left, Matches, Status

PAGE_SIZE = 50


@dataclass(frozen=True)
class FixtureRow:
    fixture: Fixture
    names: list[str]
    """In the order of the alphabet: in some games a seat gives a role away."""
    state: str
    late: list[str]
    """Those that have missed a call."""


def of_matches(matches: Matches, number: str | None, size: int = PAGE_SIZE) -> Page[Any]:
    latest = matches.order_by("-id").prefetch_related("seats__player")
    return Paginator(latest, size).get_page(number)


def of_fixtures(
    phase: Phase, fixtures: QuerySet[Fixture], number: str | None, *, discreet: bool
) -> tuple[Page[Any], list[FixtureRow]]:
    """With `discreet`, a forfeit looks like any played match."""
    page = Paginator(fixtures.select_related("match"), PAGE_SIZE).get_page(number)
    players = Player.objects.in_bulk({player for each in page for player in each.players})
    absences = phase.matches().filter(pk__in=[each.match_id for each in page if each.match_id])
    forfeited = set(absences.filter(seats__left=Left.NO_SHOW).values_list("pk", flat=True))
    rows = [
        FixtureRow(
            each,
            sorted((players[player].name for player in each.players), key=str.casefold),
            _state(each, each.match_id in forfeited and not discreet),
            [] if discreet or each.match else [players[player].name for player in each.missed],
        )
        for each in page
    ]
    return page, rows


def _state(fixture: Fixture, forfeited: bool) -> str:
    if fixture.match and fixture.match.status == Status.FINISHED:
        return "forfeited" if forfeited else "played"
    if fixture.cancelled:
        return "cancelled"
    return "in progress" if fixture.match and not fixture.match.ended else "to play"
