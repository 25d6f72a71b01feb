from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from games import catalog
from leaderboard.models import PROVISIONAL_MATCHES, Rating, Result

PAGE_SIZE = 100


def leaderboard(request: HttpRequest) -> HttpResponse:
    try:
        game = catalog.find(request.GET.get("game") or _last_played())
    except catalog.UnknownGameError as error:
        raise Http404(str(error)) from None
    pages = Paginator(Rating.objects.standings(game.id), PAGE_SIZE)
    context = {
        "games": catalog.games().values(),
        "game": game,
        "page": pages.get_page(request.GET.get("page")),
        "provisional_matches": PROVISIONAL_MATCHES,
    }
    return render(request, "leaderboard/leaderboard.html", context)


def _last_played() -> str:
    game = Result.objects.order_by("-id").values_list("game", flat=True).first()
    return game if game and game in catalog.games() else next(iter(catalog.games()))
