from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard import boards
from leaderboard.models import Standing
from matches.pages.viewing import live_matches


def home(request: HttpRequest) -> HttpResponse:
    overall = Standing.objects.filter(board=boards.OVERALL, clean_only=False, connected=True)
    context = {
        "live": live_matches()[:6],
        "top": overall.filter(player__banned=False)
        .select_related("player")
        .order_by("-cautious")[:5],
    }
    return render(request, "home.html", context)
