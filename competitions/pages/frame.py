"""What every page of a competition shares: finding it, who is looking, and its tabs."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from competitions.models import Competition, RefusedError


def find(slug: str) -> Competition:
    return get_object_or_404(Competition, slug=slug)


def organised(request: HttpRequest, slug: str) -> Competition:
    if not (competition := find(slug)).is_run_by(request.user):
        raise PermissionDenied(f"Only the organisers of {competition} may do that.")
    return competition


def posted(request: HttpRequest, name: str) -> str:
    """Return a posted field, refusing only a null character. Its action checks the rest."""
    if "\0" in (value := request.POST.get(name, "")):
        raise RefusedError("Remove the null character.")
    return value


def posted_id(request: HttpRequest, name: str) -> int:
    if not ((value := posted(request, name).strip()).isdecimal() and len(value) < 16):
        raise RefusedError(f"Choose the {name} by its number.")
    return int(value)


def page(
    request: HttpRequest,
    competition: Competition,
    template: str,
    context: dict[str, Any],
    status: int = 200,
) -> HttpResponse:
    shared = {
        "competition": competition,
        "definition": competition.definition,
        "organises": competition.is_run_by(request.user),
        "own_team": competition.team_of(request.user),
        "tab": template,
    }
    return render(request, f"competitions/{template}.html", shared | context, status=status)
