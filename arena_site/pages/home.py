from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.listing import Listing
from leaderboard.pages.board import or_latest_game
from leaderboard.pages.rows import top
from matches.pages.viewing import live_matches


def home(request: HttpRequest) -> HttpResponse:
    shown = or_latest_game(Listing())
    context = {"live": live_matches()[:6], "shown": shown, "top": top(shown, 5)}
    return render(request, "home.html", context)
