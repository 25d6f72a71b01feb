"""The pages that anybody may read."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from competitions.models import Competition, Entry, PhaseState, TeamState
from competitions.pages import frame, lists
from competitions.standings import tables
from competitions.standings.contest import Row
from leaderboard.pages.axes import Axis
from matches.models import Status

NOTICES_SHOWN = 3


def competitions(request: HttpRequest) -> HttpResponse:
    own = Q(pk__in=Competition.objects.filter(organisers=request.user.pk or 0))
    shown = Competition.objects.filter(Q(listed=True) | own).prefetch_related("phases")
    approved = Count("teams", filter=Q(teams__state=TeamState.APPROVED))
    page = Paginator(shown.annotate(size=approved).order_by("-id"), 24)
    context = {"page": page.get_page(request.GET.get("page"))}
    return render(request, "competitions/competitions.html", context)


def guide(request: HttpRequest) -> HttpResponse:
    return render(request, "competitions/guide.html")


def competition(request: HttpRequest, competition: str) -> HttpResponse:
    found = frame.find(competition)
    table = _table_asked(request, found)
    hidden = table.phase.hides_standings and not found.is_run_by(request.user)
    sections = _places if table.phase.is_placed_by_points else _ranks
    context = {
        "winners": tables.winners(found),
        "finalists": _finalists(table),
        "phases": found.phases.all(),
        "notices": found.acts.filter(is_notice=True)[:NOTICES_SHOWN],
        "teams": found.teams.filter(state=TeamState.APPROVED),
        "table": table,
        "hidden": hidden,
        "sections": [] if hidden else list(sections(table.rows(), found.definition.divisions)),
    }
    return frame.page(request, found, "competition", context)


def _finalists(table: tables.Table) -> list[Entry]:
    """Return the finalists of the track that are still in, in the order of their seeding."""
    seeding = (table.phase.seeding or {}).get(table.track.name, [])
    entries = Entry.objects.of(table.phase.competition).filter(player__in=seeding)
    still_in = [each for each in entries.select_related("team", "player") if not each.is_ruled_out]
    return sorted(still_in, key=lambda entry: seeding.index(entry.player_id))


def _places(rows: list[Row], divisions: list[str]) -> Iterator[dict[str, Any]]:
    """Yield each division's finalists, each with the words for its lead over the next."""
    for division in dict.fromkeys([*divisions, *(row.division for row in rows)]):
        if own := [row for row in rows if row.division == division]:
            pairs = zip_longest(own, own[1:])
            yield {
                "division": division,
                "rows": [(row, row.lead_in_words(below) if below else "") for row, below in pairs],
                "is_uneven": len({row.scheduled for row in own}) > 1,
            }


def _ranks(rows: list[Row], divisions: list[str]) -> Iterator[dict[str, Any]]:
    """Yield two sections a division: its ranked entries, then those short of matches."""
    axis = Axis.over(end for row in rows for end in (row.elo_low, row.elo_high) if end is not None)
    for division in dict.fromkeys([*divisions, *(row.division for row in rows)]):
        for qualified in (True, False):
            style = "" if qualified else "provisional"
            if own := [r for r in rows if (r.division, r.qualified) == (division, qualified)]:
                bars = [(row, _bar(axis, row, style)) for row in own]
                yield {"division": division, "qualified": qualified, "rows": bars, "axis": axis}


def _bar(axis: Axis, row: Row, style: str) -> str:
    if row.elo is None or row.elo_low is None or row.elo_high is None:
        return ""
    return axis.interval(row.elo_low, row.elo, row.elo_high, style)


def record(request: HttpRequest, competition: str) -> HttpResponse:
    found = frame.find(competition)
    page = Paginator(found.acts.all(), 100).get_page(request.GET.get("page"))
    return frame.page(request, found, "record", {"page": page})


def _table_asked(request: HttpRequest, competition: Competition) -> tables.Table:
    try:
        return tables.find(competition, *(request.GET.get(key, "") for key in ("phase", "track")))
    except tables.UnknownPartError as error:
        raise Http404(str(error)) from None


def matches(request: HttpRequest, competition: str) -> HttpResponse:
    found = frame.find(competition)
    table, entry = _table_asked(request, found), None
    phase, track = table.phase, table.track if request.GET.get("track") else None
    shown = phase.matches().ended()
    if track:
        shown = shown.filter(game__in=track.games)
    if (player := request.GET.get("player", "")) and player.isprintable():
        shown = shown.filter(seats__player__slug=player)
        entry = Entry.objects.of(found).filter(player__slug=player).first()
    context = {
        "phase": phase,
        "track": track,
        "entry": entry,
        "void": shown.filter(status=Status.VOID).count(),
        "phases": found.phases.exclude(state=PhaseState.PENDING),
        "in_progress": phase.matches().open().count(),
        "page": lists.of_matches(shown, request.GET.get("page")),
        "outcomes": not phase.hides_standings or found.is_run_by(request.user),
    }
    return frame.page(request, found, "matches", context)


def schedule(request: HttpRequest, competition: str) -> HttpResponse:
    found = frame.find(competition)
    phase = _table_asked(request, found).phase
    finals = [each for each in found.phases.all() if each.plan.is_final]
    if not phase.plan.is_final:
        phase = next((each for each in reversed(finals) if each.opened_at), phase)
    discreet = phase.hides_standings and not found.is_run_by(request.user)
    shown = phase.appointments.unfinished() if request.GET.get("left") else phase.appointments.all()
    page, rows = lists.of_fixtures(phase, shown, request.GET.get("page"), discreet=discreet)
    context = {
        "phase": phase,
        "phases": finals,
        "page": page,
        "fixtures": rows,
        "left": phase.appointments.unfinished().count(),
    }
    return frame.page(request, found, "schedule", context)
