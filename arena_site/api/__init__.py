"""The JSON API. docs/data.md and docs/runs-api.md are its manual."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from arena_lib.mistakes import quoted
from arena_site.api import (
    competitions,
    downloads,
    games,
    history,
    keys,
    players,
    reference,
    runs,
    standings,
)
from competitions.actions.teams import UnknownKeyError
from matches.records.selection import FilterError, UnknownNameError

_FAULTS_SHOWN = 10

api = NinjaAPI(title="Arena", version="1", docs=reference.Page())
for _part in (games, standings, players, history, downloads, competitions, runs):
    api.add_router("", _part.router)


@api.exception_handler(FilterError)
def _bad_filter(request: HttpRequest, error: FilterError) -> HttpResponse:
    status = 404 if isinstance(error, UnknownNameError) else 422
    return api.create_response(request, {"detail": str(error)}, status=status)


@api.exception_handler(UnknownKeyError)
def _bad_team_key(request: HttpRequest, error: UnknownKeyError) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=403)


@api.exception_handler(ValidationError)
def _bad_parameter(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = list(dict.fromkeys(map(_fault, error.errors)))
    return api.create_response(request, {"detail": " ".join(faults[:_FAULTS_SHOWN])}, status=422)


@api.exception_handler(HttpError)
def _refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    response = api.create_response(request, {"detail": str(error)}, status=error.status_code)
    if error.status_code == 401:
        response["WWW-Authenticate"] = keys.CHALLENGE
    return response


def _fault(error: dict[str, Any]) -> str:
    name = next(part for part in reversed(error["loc"]) if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        return f"The key {quoted(name)} is unknown. /api/v1/docs lists the keys."
    if error["type"] in ("union_tag_invalid", "union_tag_not_found"):
        return "kind: it must be evaluate or rank."
    return f"{name}: {error['msg']}."
