"""The organisers' page: teams, entries in trouble, and every ruling."""

from datetime import datetime
from typing import TypeVar

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from competitions.actions import phases, releasing, rulings, teams
from competitions.config.definition import read_moment
from competitions.models import Competition, Entry, Fixture, RefusedError, TeamState
from competitions.pages import frame, new_keys
from competitions.pages.frame import account, posted, posted_id
from competitions.records import progress

M = TypeVar("M", bound=Model)


@login_required
@never_cache
def organise(request: HttpRequest, competition: str) -> HttpResponse:
    found, error = frame.organised(request, competition), ""
    if request.method == "POST":
        try:
            return _act(request, found)
        except RefusedError as refusal:
            error = str(refusal)
    phase = found.current_phase()
    entries = Entry.objects.of(found).select_related("team", "player").order_by("team", "id")
    playing = entries.filter(fixtures__phase=phase).distinct() if phase.plan.is_final else entries
    rows = progress.in_phase(phase, list(playing))
    lists = {
        "failing": [each for each in rows if each.keeps_failing and not each.why_out],
        "short": [each for each in rows if each.is_short],
        "all": rows,
    }
    shown = request.GET.get("entries", "")
    shown = shown if shown in lists else next((key for key in lists if lists[key]), "all")
    every = found.teams.annotate(
        size=Count("members", filter=Q(members__accepted=True), distinct=True),
        entered=Count("entries", filter=Q(entries__withdrawn_at=None), distinct=True),
    ).order_by("name_key")
    context = {
        "error": error,
        "phase": phase,
        "following": found.next_phase(),
        "in_progress": phase.matches().open().count(),
        "teams": every,
        "pending": [team for team in every if team.state == TeamState.PENDING],
        "entries": entries,
        "shown": shown,
        "rows": lists[shown],
        "counts": {key: len(each) for key, each in lists.items()},
    }
    return frame.page(request, found, "organise", context, 400 if error else 200)


def _act(request: HttpRequest, competition: Competition) -> HttpResponse:
    by, reason = account(request).username, posted(request, "reason")
    entries = Entry.objects.of(competition)
    match request.POST.get("action"):
        case "add_team":
            name, division = posted(request, "name"), posted(request, "division")
            team, key = teams.add(competition, name, division, by)
            new_keys.remember(request, key)
            return redirect(team)
        case "approve":
            team = _chosen(request, "team", competition.teams.all())
            rulings.approve(team, posted(request, "division"), by, reason)
        case "decline":
            rulings.decline(_chosen(request, "team", competition.teams.all()), by, reason)
        case "disqualify_team":
            rulings.disqualify_team(_chosen(request, "team", competition.teams.all()), by, reason)
        case "disqualify_entry":
            rulings.disqualify_entry(_chosen(request, "entry", entries), by, reason)
        case "reinstate_entry":
            rulings.reinstate_entry(_chosen(request, "entry", entries), by, reason)
        case "void":
            rulings.void(competition, posted_id(request, "match"), by, reason)
        case "reschedule":
            fixtures = Fixture.objects.filter(phase__competition=competition)
            rulings.reschedule(_chosen(request, "fixture", fixtures), _due(request), by, reason)
        case "notice":
            rulings.post_notice(competition, posted(request, "text"), by)
        case "advance":
            phases.advance(competition, by, rulings.checked(reason))
        case "release":
            releasing.release(
                competition, by, rulings.checked(reason), early="early" in request.POST
            )
        case _:
            raise RefusedError("Choose what to do.")
    messages.success(request, f"On the record: {competition.acts.first()}"[:300])
    return redirect("organise", competition.slug)


def _chosen(request: HttpRequest, name: str, among: QuerySet[M]) -> M:
    number = posted_id(request, name)
    if (found := among.filter(pk=number).first()) is None:
        raise RefusedError(f"This competition has no {name} {number}.")
    return found


def _due(request: HttpRequest) -> datetime:
    try:
        return read_moment(posted(request, "due"))
    except ValueError as error:
        raise RefusedError(f"The new deadline: {error}") from None
