"""Joining a competition, and a team's own page."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from agents.models import Kind, Player, Players
from arena_lib.limits import Limit
from competitions.actions import entries, rulings, teams
from competitions.config.definition import Track
from competitions.matchmaking import admission
from competitions.models import Competition, Entry, RefusedError, Team
from competitions.pages import frame, lists, new_keys
from competitions.pages.frame import account, posted, posted_id
from competitions.records import progress
from matches.models import Match, Seat

NEW_TEAMS = Limit("new teams from one account", 10, 3600)
MATCHES_SHOWN = 20


@login_required
def join(request: HttpRequest, competition: str) -> HttpResponse:
    found, error = frame.find(competition), ""
    if request.method == "POST":
        try:
            return redirect(_join(request, found))
        except RefusedError as refusal:
            error = str(refusal)
    elif own := found.team_of(request.user):
        return redirect(own)
    invitations = found.members.filter(user=account(request), accepted=False)
    context = {"invitations": invitations.select_related("team"), "error": error}
    return frame.page(request, found, "join", context, 400 if error else 200)


def _join(request: HttpRequest, competition: Competition) -> Team | Competition:
    user = account(request)
    match request.POST.get("action"):
        case "sign_up":
            if why := NEW_TEAMS.refusal(user.pk):
                raise RefusedError(why)
            name, division = posted(request, "name"), posted(request, "division")
            team, key = teams.sign_up(competition, name, division, user)
            new_keys.remember(request, key)
            return team
        case "key":
            holder = teams.with_key(posted(request, "key").strip())
            if holder is None or holder.competition != competition:
                raise RefusedError(f"No team of {competition} has that key.")
            teams.join(holder, user)
            return holder
        case "accept" | "decline" as answer:
            invitations = competition.members.filter(user=user, accepted=False)
            if (invitation := invitations.filter(team=posted_id(request, "team")).first()) is None:
                raise RefusedError("That invitation has been withdrawn.")
            if answer == "decline":
                teams.remove(invitation)
                return competition
            teams.join(invitation.team, user)
            return invitation.team
    raise RefusedError("Choose what to do.")


@login_required
@never_cache
def team(request: HttpRequest, competition: str, team_id: int) -> HttpResponse:
    """Organisers may read it, and replace the key of a team that has lost it."""
    found = frame.find(competition)
    team = get_object_or_404(found.teams, pk=team_id)
    is_member = found.team_of(request.user) == team
    if not (is_member or found.is_run_by(request.user)):
        raise PermissionDenied("Only its members and the organisers see a team's page.")
    if request.method != "POST":
        return frame.page(request, found, "team", _context(request, team) | {"member": is_member})
    try:
        if is_member:
            _act(request, team)
        else:
            _act_as_organiser(request, team)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    return redirect(found if is_member and not found.team_of(request.user) else team)


def _act(request: HttpRequest, team: Team) -> None:
    match request.POST.get("action"):
        case "replace_key":
            new_keys.remember(request, teams.replace_key(team))
        case "hide_key":
            new_keys.forget(request)
        case "invite":
            teams.invite(team, posted(request, "username"))
            messages.success(request, "Invited. They accept on this competition's Join page.")
        case "remove":
            if member := team.members.filter(pk=posted_id(request, "member")).first():
                teams.remove(member)
        case "enter":
            if (model := _hosted(request).filter(pk=posted_id(request, "model")).first()) is None:
                raise RefusedError("Choose one of your hosted models.")
            entries.enter_hosted(team, model, _tracks(request, team, "track"))
        case "withdraw":
            entries.withdraw(_entry(request, team))
        case _:
            for track in _tracks(request, team, "nominate"):
                entries.nominate(_entry(request, team), track)


def _act_as_organiser(request: HttpRequest, team: Team) -> None:
    match request.POST.get("action"):
        case "replace_key":
            key = rulings.replace_key(team, account(request).username, posted(request, "reason"))
            new_keys.remember(request, key)
        case "hide_key":
            new_keys.forget(request)
        case _:
            raise RefusedError("Only the team's members may do that.")


def _hosted(request: HttpRequest) -> Players:
    own = Player.objects.filter(owner=account(request), kind=Kind.HOSTED)
    return own.filter(entered=False, retired=False, banned=False)


def _tracks(request: HttpRequest, team: Team, field: str) -> list[Track]:
    chosen = request.POST.getlist(field)
    return [track for track in team.competition.definition.tracks if track.name in chosen]


def _entry(request: HttpRequest, team: Team) -> Entry:
    if (entry := team.entries.filter(pk=posted_id(request, "entry")).first()) is None:
        raise RefusedError("Choose one of the team's entries.")
    return entry


def _context(request: HttpRequest, team: Team) -> dict[str, Any]:
    competition = team.competition
    phase, own = competition.current_phase(), list(team.entries.select_related("player"))
    players = [entry.player_id for entry in own]
    seats = Seat.objects.filter(player__in=players).values("match")
    played = Match.objects.ended().filter(
        pk__in=seats, ladder__in=competition.phases.values("ladder")
    )
    fixtures = phase.fixtures.unfinished().filter(entries__team=team)
    coming, rows = lists.of_fixtures(phase, fixtures, None, discreet=False)
    refused = admission.refusals(phase, own) if phase.starts_matches else {}
    server, track = request.build_absolute_uri("/").rstrip("/"), competition.definition.tracks[0]
    return {
        "team": team,
        "phase": phase,
        "no_play": "" if phase.starts_matches else admission.why_no_play(competition),
        "key": new_keys.recall(request, team),
        "minutes_shown": new_keys.MINUTES_SHOWN,
        "members": team.members.select_related("user"),
        "entries": [
            (each, each.why_out or refused.get(each.entry, ""))
            for each in progress.in_phase(phase, own)
        ],
        "nominees": list(team.nominees.items()),
        "hosted": _hosted(request),
        "fixtures": rows,
        "fixtures_left": coming.paginator.count,
        "page": lists.of_matches(played, request.GET.get("page"), MATCHES_SHOWN),
        "server": server,
        "arguments": {
            "games": repr(track.games),
            "matches": max(1, track.min_matches) * len(track.games),
            "model_name": repr(f"{team.name[:90]} 1"),
            "server": repr(server),
        },
    }
