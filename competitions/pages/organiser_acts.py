"""What the forms of the organisers' page do. Each acts only on the state that its page showed."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from arena_lib import moments, stale_pages
from arena_lib.signed_in import account
from competitions.actions import phases, releasing, rulings, teams
from competitions.actions.locking import Precondition, locked
from competitions.config.definition import read_moment
from competitions.models import Appointment, Competition, Entry, RefusedError, Team
from competitions.pages import new_keys, states
from competitions.pages.frame import posted, posted_id

M = TypeVar("M", bound=Model)


def add_team(request: HttpRequest, competition: Competition) -> Team:
    name, division = posted(request, "name"), posted(request, "division")
    key = new_keys.for_form(request, name)
    with locked(competition):
        by = account(request).username
        team = teams.with_key(key) or teams.add(competition, name, division, key, by)
    new_keys.remember(request, team, key)
    return team


def rule(request: HttpRequest, competition: Competition) -> None:
    """Carry out the action posted from the organisers' page, other than adding teams."""
    by, reason = account(request).username, posted(request, "reason")

    def as_shown(describe: Callable[[], states.State]) -> Precondition:
        return lambda: stale_pages.check(request.POST, describe())

    def team() -> Team:
        return _chosen(request, "team", competition.teams.all())

    def entry() -> Entry:
        return _chosen(request, "entry", Entry.objects.of(competition))

    def stage() -> states.State:
        return states.of_competition(Competition.objects.get(pk=competition.pk))

    same_team = as_shown(lambda: states.of_team(team()))
    same_entry = as_shown(lambda: states.of_entry(entry()) | stage())
    match request.POST.get("action"):
        case "approve":
            rulings.approve(team(), posted(request, "division"), by, reason, same_team)
        case "decline":
            rulings.decline(team(), by, reason, same_team)
        case "disqualify_team":
            same = as_shown(lambda: states.of_team(team()) | stage())
            rulings.disqualify_team(team(), by, reason, same)
        case "disqualify_entry":
            rulings.disqualify_entry(entry(), by, reason, same_entry)
        case "reinstate_entry":
            rulings.reinstate_entry(entry(), by, reason, same_entry)
        case "void":
            rulings.void(competition, posted_id(request, "match"), by, reason, as_shown(stage))
        case "reschedule":
            appointments = Appointment.objects.filter(phase__competition=competition)
            appointment = _chosen(request, "fixture", appointments)
            same = as_shown(lambda: states.of_rulings(competition.current_phase()) | stage())
            rulings.reschedule(appointment, due := _due(request), by, reason, same)
            messages.success(request, f"The new deadline is {moments.in_words(due)}.")
        case "notice":
            same = as_shown(lambda: states.of_notices(competition))
            rulings.post_notice(competition, posted(request, "text"), by, same)
        case "advance":
            phases.advance(competition, by, rulings.checked(reason), as_shown(stage))
        case "release":
            reason, early = rulings.checked(reason), "early" in request.POST
            releasing.release(competition, by, reason, as_shown(stage), early=early)
        case _:
            raise RefusedError("Choose what to do.")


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
