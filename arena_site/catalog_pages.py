from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from games import catalog
from games.game import SKILLS
from matches.forms import PlayForm


def games(request: HttpRequest) -> HttpResponse:
    core = catalog.core_games()
    rest = sorted(
        (game for game in catalog.families() if game not in core), key=lambda game: game.family
    )
    shelves = {
        "Core games": core,
        "More games for two or more": [game for game in rest if game.max_players > 1],
        "Games for one": [game for game in rest if game.max_players == 1],
    }
    context = {
        "shelves": shelves,
        "families": len(catalog.families()),
        "variants": len(catalog.games()),
        "left_out": sorted(catalog.LEFT_OUT.items()),
    }
    return render(request, "games/games.html", context)


def game(request: HttpRequest, game_id: str) -> HttpResponse:
    if game_id == catalog.BALANCED_SUBSET_ID:
        context = {"id": game_id, "games": catalog.resolve([game_id])}
        return render(request, "games/subset.html", context)
    try:
        game = catalog.find(game_id)
    except catalog.UnknownGameError as error:
        raise Http404(str(error)) from None
    skills = sorted(game.skills.items(), key=lambda skill: -skill[1])
    return render(
        request,
        "games/game.html",
        {
            "game": game,
            "form": PlayForm(game=game),
            "skills": [(SKILLS[skill], weight) for skill, weight in skills],
            "variants": [each for each in catalog.games().values() if each.family == game.family],
            "from_library": game in catalog.OURS,
        },
    )
