"""The read API. docs/data.md is its manual."""

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError

from arena_site.api import competitions, downloads, games, history, players, reference, standings
from competitions.actions.teams import UnknownKeyError
from matches.records.selection import FilterError, UnknownNameError

api = NinjaAPI(title="Arena", version="1", docs=reference.Page())
for _part in (games, standings, players, history, downloads, competitions):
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
    detail = " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors)
    return api.create_response(request, {"detail": detail}, status=422)
