"""A team's own page."""

from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from agents.hosting import trial
from agents.models import Kind, Player, Players
from agents.providers.outcomes import EndpointError
from arena_lib import double_clicks, stale_pages
from arena_lib.signed_in import account
from competitions.actions import entries, rulings, teams
from competitions.config.definition import Track
from competitions.finals import qualifying
from competitions.matchmaking import admission
from competitions.models import Entry, Phase, RefusedError, Team
from competitions.pages import frame, lists, new_keys, program, states
from competitions.pages.frame import posted, posted_id
from competitions.records import progress
from competitions.standings import refreshing
from matches.matchmaking import activity
from matches.models import Match, Seat

MATCHES_SHOWN = 20


@login_required
@never_cache
def team(request: HttpRequest, competition: str, team_id: int) -> HttpResponse:
    """Show a team's page, and carry out the actions posted from it.

    Besides its members, organisers may read it, and replace the key of a team that has lost it.
    """
    found = frame.find(competition)
    team = get_object_or_404(found.teams, pk=team_id)
    is_member = found.team_of(request.user) == team
    if not (is_member or found.is_run_by(request.user)):
        if request.POST.get("action") == "remove":  # This is the second click on Leave.
            return redirect(found)
        raise PermissionDenied("Only its members and the organisers see a team's page.")
    if request.method != "POST":
        return frame.page(request, found, "team", _context(request, team) | {"member": is_member})
    try:
        if is_member and request.POST.get("action") == "enter":
            _check_endpoint(request, team)
        with transaction.atomic():
            teams.lock(team)
            _act(request, team, is_member=is_member)
    except (RefusedError, stale_pages.StalePageError) as refusal:
        messages.error(request, str(refusal))
    return redirect(found if is_member and not found.team_of(request.user) else team)


def _act(request: HttpRequest, team: Team, *, is_member: bool) -> None:
    match request.POST.get("action"):
        case "replace_key":
            _replace_key(request, team, is_member=is_member)
        case "hide_key":
            stale_pages.check(request.POST, states.of_key(team))
            new_keys.forget(request, team)
        case _ if not is_member:
            raise RefusedError("Only the team's members may do that.")
        case "invite":
            teams.invite(team, posted(request, "username"))
            messages.success(request, "Invited. They accept on this competition's Join page.")
        case "remove":
            if member := team.members.filter(pk=posted_id(request, "member")).first():
                stale_pages.check(request.POST, states.of_member(member))
                teams.remove(member)
        case "enter":
            tracks, plays_on = _tracks(request, team, "track"), "plays_on" in request.POST
            entries.enter_hosted(team, _model(request), tracks, plays_on=plays_on)
        case "play_on" | "stop_at_minimum" as action:
            entry = _entry_as_shown(request, team)
            entries.let_play_on(entry, account(request), plays_on=action == "play_on")
        case "enter_again":
            entries.enter_again(_own_model(request, _entry_as_shown(request, team)))
        case "withdraw":
            entries.withdraw(_entry_as_shown(request, team))
        case _:
            entry = _entry_as_shown(request, team)
            for track in _tracks(request, team, "nominate"):
                entries.nominate(entry, track)


def _replace_key(request: HttpRequest, team: Team, *, is_member: bool) -> None:
    key = new_keys.for_form(request, team.name)
    if teams.with_key(key) is None:  # Otherwise this is the second half of a double click.
        stale_pages.check(request.POST, states.of_key(team))
        if is_member:
            teams.replace_key(team, key)
        else:
            rulings.replace_key(team, key, account(request).username, posted(request, "reason"))
    new_keys.remember(request, team, key)


def _check_endpoint(request: HttpRequest, team: Team) -> None:
    """Make sure that the model can read the tracks' prompts. This may call it, so hold no lock."""
    model = _model(request)
    model.games = entries.games_in(_tracks(request, team, "track"))
    is_free = not model.entered or team.entries.filter(player=model).exclude(withdrawn_at=None)
    if is_free and trial.has_longer_games(model.endpoint):
        entries.check_room(team)
        try:
            trial.check(model.endpoint)
        except EndpointError as error:
            raise RefusedError(f"The endpoint failed its check. {error}") from None


def _model(request: HttpRequest) -> Player:
    if (model := _hosted(request).filter(pk=posted_id(request, "model")).first()) is None:
        raise RefusedError("Choose one of your hosted models.")
    return model


def _hosted(request: HttpRequest) -> Players:
    own = Player.objects.filter(owner=account(request), kind=Kind.HOSTED)
    return own.filter(retired=False, banned=False)


def _tracks(request: HttpRequest, team: Team, field: str) -> list[Track]:
    chosen = request.POST.getlist(field)
    return [track for track in team.competition.definition.tracks if track.name in chosen]


def _entry_as_shown(request: HttpRequest, team: Team) -> Entry:
    if (entry := team.entries.filter(pk=posted_id(request, "entry")).first()) is None:
        raise RefusedError("Choose one of the team's entries.")
    state = states.of_entry(entry) | states.of_nominees(team)
    stale_pages.check(request.POST, state | states.of_competition(team.competition))
    return entry


def _own_model(request: HttpRequest, entry: Entry) -> Entry:
    if entry.player.kind == Kind.HOSTED and entry.player.owner_id != request.user.pk:
        raise RefusedError(f"Only the owner of {entry}, who pays for it, may enter it again.")
    return entry


def _shortage_of_money(player: Player) -> str:
    return activity.shortage_of_money(player.endpoint) if player.kind == Kind.HOSTED else ""


def _context(request: HttpRequest, team: Team) -> dict[str, Any]:
    competition = team.competition
    phase, own = competition.current_phase(), list(team.entries.select_related("player"))
    players = [entry.player_id for entry in own]
    withdrawn = [entry.player_id for entry in own if entry.may_return]
    seats = Seat.objects.filter(player__in=players).values("match")
    played = Match.objects.ended().filter(
        pk__in=seats, ladder__in=competition.phases.values("ladder")
    )
    to_play = phase.appointments.unfinished().filter(entries__team=team)
    coming, rows = lists.of_fixtures(phase, to_play, None, discreet=False)
    return {
        "team": team,
        "phase": phase,
        "no_play": "" if phase.starts_matches else admission.why_no_play(competition),
        "key": new_keys.recall(request, team),
        "minutes_shown": new_keys.MINUTES_SHOWN,
        "members": [
            (member, stale_pages.hidden_field(states.of_member(member)))
            for member in team.members.select_related("user")
        ],
        "nonce": double_clicks.hidden_field(),
        "key_state": stale_pages.hidden_field(states.of_key(team)),
        "entries": list(_cards(team, phase, own)),
        "nominees": list(team.nominees.items()),
        "hosted": _hosted(request).filter(Q(entered=False) | Q(pk__in=withdrawn)),
        "fixtures": rows,
        "fixtures_left": coming.paginator.count,
        "page": lists.of_matches(played, request.GET.get("page"), MATCHES_SHOWN),
        "program": program.context(request, team, own),
    }


def _cards(team: Team, phase: Phase, own: list[Entry]) -> Iterator[dict[str, Any]]:
    """Yield what the page says about each entry."""
    competition = team.competition
    refused = admission.refusals(phase, own) if phase.starts_matches else {}
    shared_state = states.of_competition(competition) | states.of_nominees(team)
    tracks = [] if phase.hides_standings else competition.definition.tracks
    ranked = [(each, row) for each in tracks for row in refreshing.rows_of(phase, each) if row.rank]
    for each in progress.in_phase(phase, own):
        entry = each.entry
        is_finalist = entry.appointments.filter(phase=phase).exists()
        is_left_out = phase.plan.is_final and not is_finalist
        why_idle = "" if is_left_out else refused.get(entry) or _shortage_of_money(entry.player)
        yield {
            "progress": each,
            "why_idle": each.why_out or why_idle,
            "is_finalist": is_finalist,
            "left_out": qualifying.why_left_out(entry, phase) if phase.plan.is_final else [],
            "places": [(track, row) for track, row in ranked if row.player == entry.player_id],
            "state": stale_pages.hidden_field(shared_state | states.of_entry(entry)),
        }
