"""`/suites/<name>/`: the board of a standard suite."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.pages.axes import Axis
from tournaments import owned_runs, suite_boards
from tournaments.analysis import cells
from tournaments.config import suites
from tournaments.pages import wording

LISTED_MODELS = 200


def board(request: HttpRequest, suite: str = suites.DEFAULT) -> HttpResponse:
    if suite not in suites.NAMES:
        raise Http404
    evaluations, named = suite_boards.board(suite), suites.find(suite)
    shown = evaluations[:LISTED_MODELS]
    points = [cells.drawn(each.score) for each in shown]
    axis = Axis.over(point for each in points for point in each)
    user = request.user
    context = {
        "suite": named,
        "names": suites.NAMES,
        "about": wording.about_suite(named),
        "rows": [(each, axis.interval(*own)) for each, own in zip(shown, points, strict=True)],
        "count": len(evaluations),
        "models": owned_runs.models_of(user).order_by("name") if user.is_authenticated else (),
    }
    return render(request, "tournaments/board.html", context)
