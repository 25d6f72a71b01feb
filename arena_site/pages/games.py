from functools import cache

from django.db.models import Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from agents import judges
from agents.names import HUMANITY
from arena_games import bots, catalog
from arena_games.game import SKILLS
from arena_games.referee.pool import GameBrokenError, referees
from arena_games.steps import MessageType, Setup, lines_for
from leaderboard.listing import Listing
from leaderboard.models import OPEN, GameSummary, Rating
from leaderboard.pages.board import is_error_prone
from leaderboard.pages.rows import top
from matches.judging import record
from matches.matchmaking import queue
from matches.models import Match
from matches.pages import game_search
from matches.pages.forms import PlayForm
from matches.pages.playing import house_can_fill
from matches.pages.viewing import latest_finished

LONGEST_QUERY = 100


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
    query = request.GET.get("q", "").replace("\0", "").strip()[:LONGEST_QUERY]
    context = {
        "query": query,
        "found": game_search.search(query, [*core, *rest]) if query else [],
        "skills": SKILLS.values(),
        "shelves": shelves,
        "families": len(catalog.families()),
        "variants": len(catalog.games()),
        "problems": catalog.problems() if request.user.is_staff else [],
        "off": catalog.why_some_are_off(),
        "left_out": sorted(catalog.LEFT_OUT.items()),
    }
    return render(request, "games/games.html", context)


def game(request: HttpRequest, game_id: str) -> HttpResponse:
    if game_id == catalog.BALANCED_SUBSET_ID:
        context = {"id": game_id, "games": catalog.resolve([game_id])}
        return render(request, "games/subset.html", context)
    try:
        game = catalog.find(game_id)
    except catalog.GameIsOffError as error:
        return render(request, "games/off.html", {"why": str(error)})
    except catalog.UnknownGameError as error:
        raise Http404(str(error)) from None
    form = PlayForm(game=game)
    bench = judges.active_panel() if game.judged else None
    summary = GameSummary.objects.filter(ladder=OPEN, game=game.id).first()
    ratings = Rating.objects.standings(game.id).filter(player__banned=False)
    shown = Listing(game.id)
    skills = sorted(game.skills.items(), key=lambda skill: -skill[1])
    return render(
        request,
        "games/game.html",
        {
            "game": game,
            "form": form,
            "closed": queue.why_closed(game.id),
            "levels_off": bots.why_levels_are_off(game),
            "bench": bench,
            "judging": bench and record.of_game(game.id, bench.panel),
            "fillable": house_can_fill(game, form.house),
            "rules": _example_rules(game.id),
            "shown": shown,
            **top(shown, 10),
            "summary": summary,
            "error_prone": is_error_prone(summary),
            "moves": ratings.exclude(player__name=HUMANITY).aggregate(
                made=Sum("moves"), invalid=Sum("invalid_moves")
            ),
            "finished": latest_finished(Match.objects.filter(game=game.id), 5),
            "skills": [(SKILLS[skill], weight) for skill, weight in skills],
            "variants": [each for each in catalog.games().values() if each.family == game.family],
            "from_library": game in catalog.OURS,
        },
    )


@cache
def _example_rules(game_id: str) -> str:
    """Return the first seat's opening prompt, from a seed that no match uses."""
    game = catalog.games()[game_id]
    try:
        opening = referees.open(Setup(game.id, game.rules_version, seed=0, seats=game.seats))
    except GameBrokenError:
        return ""
    lines = lines_for(0, opening.messages)
    return "\n\n".join(text for _, text, kind in lines if kind == MessageType.PROMPT)
