"""Players' names that are like what a visitor has typed, for the fields that ask for one."""

from django.db.models import Case, When
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html_join

from agents.models import Kind, Player
from agents.names import MAX_NAME_LENGTH, name_key

SUGGESTED = 10
_SHORTEST_START = 3


def containing(typed: str) -> list[Player]:
    """Return the players whose names hold this text: those that begin so first, and people last."""
    if not typed.isprintable():
        return []
    key = name_key(typed[:MAX_NAME_LENGTH])
    found = Player.objects.listed().filter(key__contains=key, banned=False)
    begins = Case(When(key__startswith=key, then=0), default=1)
    is_person = Case(When(kind=Kind.HUMAN, then=1), default=0)
    return list(found.order_by(begins, is_person, Length("key"), "key")[:SUGGESTED])


def near(typed: str) -> list[Player]:
    """Return the players whose names hold this text or, failing that, its first half."""
    return containing(typed) or containing(typed[: max(_SHORTEST_START, len(typed) // 2)])


def suggestions(request: HttpRequest) -> HttpResponse:
    """Answer with the options of a `datalist`. The one parameter has the name of its field."""
    typed = request.GET.get(next(iter(request.GET), ""), "").strip()
    names = ([player.name] for player in containing(typed))
    return HttpResponse(format_html_join("", '<option value="{}"></option>', names))
