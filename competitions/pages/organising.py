"""The organisers' page: teams, entries in trouble, and a form for every ruling."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.views.decorators.cache import never_cache

from arena_lib import double_clicks, stale_pages
from competitions.finals import disqualification
from competitions.finals.deadlines import THE_SITE
from competitions.models import Competition, Entry, Phase, RefusedError, TeamState
from competitions.pages import frame, listed_teams, organiser_acts, states
from competitions.records import progress

PENDING_SHOWN = 50
_IRREVERSIBLE = ("advance", "release")


@login_required
@never_cache
def organise(request: HttpRequest, competition: str) -> HttpResponse:
    found = frame.organised(request, competition)
    if request.method != "POST":
        return frame.page(request, found, "organise", _context(request, found))
    refused: dict[str, Any] = {"sent": request.POST}
    try:
        return _act(request, found)
    except RefusedError as refusal:
        refused["error"], status = str(refusal), 400
    except stale_pages.StalePageError as change:
        refused["error"], status = f"{change} {_latest_act(found)}", 409
        if request.POST.get("action") in _IRREVERSIBLE:
            del refused["sent"]  # Filled in again, the form would be one click from the next phase.
    return frame.page(request, found, "organise", _context(request, found) | refused, status)


def _act(request: HttpRequest, competition: Competition) -> HttpResponse:
    if request.POST.get("action") == "add_team":
        return redirect(organiser_acts.add_team(request, competition))
    if request.POST.get("action") == "add_teams":
        listed_teams.add(request, competition)
        return redirect("organise", competition.slug)
    last = competition.acts.values_list("pk", flat=True).first() or 0
    organiser_acts.rule(request, competition)
    news = " ".join(act.what for act in competition.acts.filter(pk__gt=last).order_by("pk"))
    messages.success(request, Truncator(f"On the record: {news}").chars(300))
    return redirect("organise", competition.slug)


def _latest_act(competition: Competition) -> str:
    """Say what a person last did. After a double click, that is what the first click did."""
    if (act := competition.acts.exclude(by=THE_SITE).first()) is None:
        return ""
    what = Truncator(act.what).chars(200)
    return f"The last act was by {act.by}, on {act.at:%-d %b at %H:%M} UTC: {what}"


def _context(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    phase, following = competition.current_phase(), competition.next_phase()
    entries = list(
        Entry.objects.of(competition).select_related("team", "player").order_by("team", "id")
    )
    teams = competition.teams.annotate(
        size=Count("members", filter=Q(members__accepted=True), distinct=True),
        entered=Count("entries", filter=Q(entries__withdrawn_at=None), distinct=True),
    ).order_by("name_key")
    pending = [team for team in teams if team.state == TeamState.PENDING]
    approved = [team for team in teams if team.state == TeamState.APPROVED]
    excluded = [t for t in teams if t.state in (TeamState.DECLINED, TeamState.DISQUALIFIED)]
    stage = states.of_phases(competition, phase, following)
    return _progress(request, phase, entries) | {
        "phase": phase,
        "following": following,
        "in_progress": phase.matches().open().count(),
        "unplayed": phase.appointments.unplayed().count(),
        "halted": disqualification.halted_groups(phase) if phase.starts_matches else [],
        "teams": teams,
        "pending_count": len(pending),
        "pending": [(team, _field([states.of_team(team)])) for team in pending[:PENDING_SHOWN]],
        "approved_teams": approved,
        "excluded_teams": excluded,
        "allowed_entries": [entry for entry in entries if not entry.disqualified],
        "disqualified_entries": [entry for entry in entries if entry.disqualified],
        "new_keys": len(listed_teams.keys(request, competition)),
        "minutes_kept": listed_teams.MINUTES_KEPT,
        "nonce": double_clicks.hidden_field(),
        "state": {
            "stage": _field([stage, states.of_rulings(phase)]),
            "notices": _field([states.of_notices(competition)]),
            "approved_teams": _field([stage, *map(states.of_team, approved)]),
            "excluded_teams": _field(map(states.of_team, excluded)),
            "entries": _field([stage, *map(states.of_entry, entries)]),
        },
    }


def _field(parts: Iterable[states.State]) -> SafeString:
    return stale_pages.hidden_field({label: v for part in parts for label, v in part.items()})


def _progress(request: HttpRequest, phase: Phase, entries: list[Entry]) -> dict[str, Any]:
    """Return the context of the table of entries: the failing ones, the short ones, or all."""
    if phase.plan.is_final:
        finalists = set(phase.appointments.order_by().values_list("entries", flat=True).distinct())
        entries = [entry for entry in entries if entry.pk in finalists]
    rows = progress.in_phase(phase, entries)
    lists = {
        "failing": [each for each in rows if each.keeps_failing and not each.why_out],
        "short": [each for each in rows if each.is_short],
        "all": rows,
    }
    shown = request.GET.get("entries", "")
    shown = shown if shown in lists else next((key for key in lists if lists[key]), "all")
    counts = {key: len(each) for key, each in lists.items()}
    return {"shown": shown, "rows": lists[shown], "counts": counts}
