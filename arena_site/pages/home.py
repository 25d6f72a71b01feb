from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from agents.people import visitor
from arena_games import catalog
from leaderboard.listing import Listing
from leaderboard.pages.board import or_latest_game
from leaderboard.pages.rows import top
from matches.matchmaking import queue
from matches.matchmaking.one_match import open_match_of
from matches.models import Match
from matches.pages.viewing import latest_finished, live_matches

BOARD_GAMES = ("ConnectFour-v0", "Chess-v0", "Othello-v0", "SimpleTak-v0", "TicTacToe-v0")
"""The games whose matches are featured first, since they can be followed at a glance.

The home page's one-click play starts the first of them that is playable.
"""
HOME_PAGE_GAMES = ("Chess-v0", "Poker-v0", "Othello-v0", "Codenames-v0")


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Target") == "own-match":
        # Once the match has ended, the whole page says so if it was lost on time.
        own = _own_match(request)
        return (
            render(request, "matches/own_match.html", own) if own else HttpResponseClientRefresh()
        )
    context = {"featured": _featured(request.GET.get("featured", ""))}
    if request.headers.get("HX-Target") == "featured":
        return render(request, "matches/featured.html", context)
    shown = or_latest_game(Listing())
    playable = queue.playable_games()
    lists = {
        "first_game": next(
            (game for game in (*BOARD_GAMES, *catalog.CORE) if game in playable), ""
        ),
        "live": live_matches()[:4],
        "shown": shown,
        **top(shown, 5),
        "games": catalog.resolve(game for game in HOME_PAGE_GAMES if game in playable),
    }
    return render(request, "home.html", context | lists | _own_match(request))


def _own_match(request: HttpRequest) -> dict[str, Any]:
    """Return the context that describes the visitor's running match, or nothing."""
    person = visitor(request.session, request.user)
    if person is None or (match := open_match_of(person)) is None:
        return {}
    is_on_turn = match.awaits(match.seats.get(player=person).number)
    return {"own_match": match, "seconds_left": is_on_turn and round(match.seconds_left())}


def _featured(followed: str) -> Match | None:
    """Return the live match that the page already follows, or else the best one to feature.

    That is the newest live match, preferring `BOARD_GAMES`, or else the last one to finish.
    """
    live = live_matches()
    if followed.isdecimal() and len(followed) < 10 and (same := live.filter(pk=followed).first()):
        return same
    newest = list(live[:12])
    on_a_board = [match for match in newest if match.game in BOARD_GAMES]
    return next(iter(on_a_board or newest or latest_finished(Match.objects.all(), 1)), None)
