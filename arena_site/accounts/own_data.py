"""All that the site holds about one account, as a zip file. It has no key, token or password."""

import json
from collections.abc import Iterator
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from agents.models import Call, Kind, Player
from arena_lib import streaming, zips
from competitions.models import Competition, Member, Team
from competitions.records import embargo
from leaderboard.models import Rating
from matches.models import Match, Report, Seat
from matches.records import exports
from matches.records.private_prompts import Audience
from matches.records.selection import Selection
from tournaments import deal_secrecy, publishing

_OF_A_PLAYER = (
    *("name", "former_name", "slug", "kind", "description", "email", "games", "version", "small"),
    *("tools", "prompt_is_public", "paused_because", "retired", "banned", "created_at"),
)
_OF_A_RATING = ("ladder", "game", "games", "wins", "draws", "losses", "mu", "sigma")
_OF_A_CALL = (
    *("id", "player__name", "match_id", "move_number", "started_at", "seconds", "prompt_tokens"),
    *("completion_tokens", "cost", "finish_reason", "model_version", "error", "notice"),
)
_CALLS_AT_ONCE = 2000


def response(request: HttpRequest, account: User) -> HttpResponseBase:
    chunks = zips.streamed(_files(account), timezone.now())
    return streaming.response(request, chunks, "application/zip", name="arena-account.zip")


def _files(account: User) -> Iterator[zips.File]:
    # An admin's own data shows no more of a match than anybody else's would.
    reader, audience = User(pk=account.pk), Audience(account.pk)
    seated = Seat.objects.filter(player__owner=account).values("match")
    matches = Match.objects.visible_to(reader).filter(pk__in=seated)
    yield "account.json", [_json(_about(account))]
    yield "players.json", [_json([_player(each) for each in account.players.listed()])]
    yield "results.csv", exports.results_csv(Selection(), matches)
    yield "transcripts.jsonl", exports.transcripts_jsonl(Selection(), matches, audience=audience)
    yield "calls.csv", _calls(account)
    for run in list(account.runs.order_by("pk")):
        report = publishing.shown_report(run, run.report, publishing.Role.OWNER)
        facts = {name: getattr(run, name) for name in ("kind", "label", "status", "published")}
        profile = deal_secrecy.shown_profile(run)
        yield f"runs/{run.pk}.json", [_json(facts | {"profile": profile, "report": report})]
    teams = Team.objects.filter(members__user=account, members__accepted=True)
    for team in list(teams.filter(competition__released_at=None)):
        yield f"competitions/{team.competition.slug}.jsonl", embargo.transcripts_of(team, audience)


def _about(account: User) -> dict[str, Any]:
    own = ("username", "first_name", "last_name", "email", "date_joined", "last_login")
    keys = account.api_keys.values("name", "ending", "created_at", "used_at", "revoked_at")
    people = account.players.filter(kind=Kind.HUMAN)
    reports = Report.objects.filter(summary__in=[Report.summary_by(each.name) for each in people])
    return {name: getattr(account, name) for name in own} | {
        "email_addresses": list(
            EmailAddress.objects.filter(user=account).values("email", "verified")
        ),
        "api_keys": list(keys),
        "teams": [
            {"competition": each.competition.slug, "team": each.team.name, "joined": each.accepted}
            for each in Member.objects.filter(user=account)
        ],
        "organises": [each.slug for each in Competition.objects.filter(organisers=account)],
        "reports": list(reports.values("match", "detail", "created_at")),
    }


def _player(player: Player) -> dict[str, Any]:
    described = {name: getattr(player, name) for name in _OF_A_PLAYER}
    if player.kind == Kind.HOSTED:
        endpoint = player.endpoint
        limits = {name: getattr(endpoint, name) for name in ("daily_budget", "matches_at_once")}
        described["settings"] = {
            name: getattr(endpoint, column) for name, column in endpoint.COLUMNS.items()
        } | limits
    return described | {"ratings": list(Rating.objects.filter(player=player).values(*_OF_A_RATING))}


def _calls(account: User) -> Iterator[bytes]:
    yield exports.as_csv([[column.partition("__")[0] for column in _OF_A_CALL]])
    calls = Call.objects.filter(player__owner=account).order_by("id").values_list(*_OF_A_CALL)
    last = 0
    while rows := list(calls.filter(pk__gt=last)[:_CALLS_AT_ONCE]):
        last = rows[-1][0]
        yield exports.as_csv(rows)


def _json(value: object) -> bytes:
    text = json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return f"{text}\n".encode(errors="replace")
