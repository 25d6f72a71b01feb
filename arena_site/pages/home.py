from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena_games import catalog
from leaderboard.listing import Listing
from leaderboard.pages.board import or_latest_game
from leaderboard.pages.rows import top
from matches.models import Match
from matches.pages.viewing import latest_finished, live_matches

FIRST_GAME = "ConnectFour-v0"
"""What one click plays: most people know its rules, and a match is short."""
BOARD_GAMES = (FIRST_GAME, "Chess-v0", "Othello-v0", "SimpleTak-v0", "TicTacToe-v0")
"""Featured first, since they can be followed at a glance."""
SHELF = ("Chess-v0", "Poker-v0", "Othello-v0", "Codenames-v0")


def home(request: HttpRequest) -> HttpResponse:
    context = {"featured": _featured(request.GET.get("featured", "")), "first_game": FIRST_GAME}
    if request.headers.get("HX-Target") == "featured":
        return render(request, "matches/featured.html", context)
    shown = or_latest_game(Listing())
    lists = {
        "live": live_matches()[:4],
        "shown": shown,
        **top(shown, 5),
        "games": catalog.resolve(SHELF),
    }
    return render(request, "home.html", context | lists)


def _featured(followed: str) -> Match | None:
    """The match that the page already follows, or else the newest live or finished one."""
    live = live_matches()
    if followed.isdecimal() and len(followed) < 10 and (same := live.filter(pk=followed).first()):
        return same
    newest = list(live[:12])
    on_a_board = [match for match in newest if match.game in BOARD_GAMES]
    return next(iter(on_a_board or newest or latest_finished(Match.objects.all(), 1)), None)
