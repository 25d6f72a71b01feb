"""Adding a list of teams in the browser, and the file of their keys.

Each key is derived from its team's name and a secret of the form. So a second sending finds the
same keys, and the session keeps one secret for a list of any length.
"""

import hmac

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from agents import credentials, team_keys
from arena_lib import double_clicks, signed_in
from competitions.actions import teams
from competitions.config import team_list
from competitions.models import Competition, RefusedError, Team
from competitions.pages import frame
from competitions.records import keys_file

MINUTES_KEPT = 60
MOST_LISTS = 50
_PURPOSE = "keys of a list of teams"
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def add(request: HttpRequest, competition: Competition) -> None:
    if not (upload := request.FILES.get("file")):
        raise RefusedError("Choose the file that lists the teams.")
    listed, secret = team_list.read(upload), double_clicks.secret_for(request, _PURPOSE).hex()
    kept = {_unwrap(each): each for each in request.session.get(_slot(competition), [])}
    in_use = {each for _, each in _with_secrets(request, competition)} - {secret}
    if len(in_use) >= MOST_LISTS:
        raise RefusedError(f"You can add {MOST_LISTS} lists in {MINUTES_KEPT} minutes.")
    # The secret is stored first, so that no team exists whose key cannot be had.
    others = [kept[each] for each in in_use]
    request.session[_slot(competition)] = [*others, credentials.wrap(secret, _PURPOSE)]
    request.session.save()
    by = signed_in.account(request).username
    added = teams.add_all(competition, listed, lambda name: _key(secret, name), by)
    messages.success(request, f"Added {len(added):,} team{'s' * (len(added) != 1)}.")


def keys(request: HttpRequest, competition: Competition) -> list[tuple[Team, str]]:
    """Return the teams of this browser's recent lists, with the keys that they still have."""
    return [(team, _key(secret, team.name)) for team, secret in _with_secrets(request, competition)]


@login_required
@require_safe
@never_cache
def download(request: HttpRequest, competition: str, form: str) -> HttpResponse:
    found = frame.organised(request, competition)
    if not (recent := keys(request, found)):
        messages.error(
            request,
            f"Keys can be had for {MINUTES_KEPT} minutes, in the browser that added the list. "
            "To get a team a key now, replace it on the team's page.",
        )
        return redirect("organise", found.slug)
    data, content_type = (
        (keys_file.workbook_of(recent), _WORKBOOK)
        if form == "xlsx"
        else (keys_file.csv_of(recent), "text/csv; charset=utf-8")
    )
    disposition = content_disposition_header(True, f"{found.slug}-keys.{form}")
    return HttpResponse(data, content_type, headers={"Content-Disposition": disposition})


def _key(secret: str, name: str) -> str:
    return team_keys.new(hmac.digest(secret.encode(), name.encode(), "sha256"))


def _with_secrets(request: HttpRequest, competition: Competition) -> list[tuple[Team, str]]:
    secrets = list(filter(None, map(_unwrap, request.session.get(_slot(competition), []))))
    return [
        (team, secret)
        for team in (competition.teams.order_by("pk") if secrets else ())
        for secret in secrets
        if credentials.hash_token(_key(secret, team.name)) == team.key_hash
    ]


def _slot(competition: Competition) -> str:
    return f"team_lists_{competition.pk}"


def _unwrap(wrapped: str) -> str:
    return credentials.unwrap(wrapped, _PURPOSE, MINUTES_KEPT * 60)
