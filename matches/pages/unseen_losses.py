"""A context processor: the next page that a person opens tells them of a loss on time."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.utils.html import format_html

from agents.people import as_visitor
from arena_games import catalog
from matches.models import UnseenLoss


def announce(request: HttpRequest) -> dict[str, Any]:
    if not hasattr(request, "user"):  # An error page from before the session's middleware.
        return {}
    if "HX-Request" in request.headers:  # Nobody would see it in a part of a page.
        return {}
    losses = UnseenLoss.objects.filter(seat__player__in=as_visitor(request.session, request.user))
    for loss in losses.select_related("seat__match"):
        match = loss.seat.match
        game = catalog.games().get(match.game)
        text = format_html(
            'You lost <a href="{}">your match of {}</a>: your clock ran out while you were away.',
            match.get_absolute_url(),
            game.title if game else match.game,
        )
        messages.warning(request, text)
        loss.delete()
    return {}
