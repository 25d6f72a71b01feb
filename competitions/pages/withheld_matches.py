"""A match's page and download under an embargo. Other matches go to the ordinary views."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from competitions.actions.teams import UnknownKeyError
from competitions.records import embargo
from matches.pages import viewing


@never_cache
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    if (withheld := embargo.find(match_id)) is None:
        return viewing.match(request, match_id)
    match, phase = withheld.match, withheld.phase
    reader = _reader_of(request, withheld)
    own = None if reader.organises else withheld.own_seats(reader)
    context = {"match": match, "phase": phase, "reader": reader}
    if match.ended and (own or reader.organises):
        return viewing.replay(request, match, context, own)
    seats = withheld.for_visitors()["seats"] if match.ended else []
    return render(request, "competitions/match.html", context | {"seats": seats})


def download(request: HttpRequest, match_id: int, extension: str) -> HttpResponseBase:
    if (withheld := embargo.find(match_id)) is None:
        return viewing.download(request, match_id, extension)
    reader = _reader_of(request, withheld)
    if not (withheld.match.ended and (extension == "json" or reader.organises)):
        raise Http404
    if reader.organises:
        return viewing.as_file(request, withheld.match, extension)
    name = f'attachment; filename="arena-{match_id}.json"'
    return JsonResponse(withheld.transcript(reader), headers={"Content-Disposition": name})


def _reader_of(request: HttpRequest, withheld: embargo.Withheld) -> embargo.Reader:
    try:
        return embargo.reader_of(request, withheld.phase.competition)
    except UnknownKeyError as error:
        raise PermissionDenied(str(error)) from None
