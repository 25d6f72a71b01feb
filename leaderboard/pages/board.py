"""`/leaderboard/`, and the page that explains it."""

from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from games import catalog
from games.game import Game
from leaderboard import boards
from leaderboard.bradley_terry import rank_ranges
from leaderboard.models import PROVISIONAL_MATCHES, GameSummary, Profile, Rating, Result, Standing
from leaderboard.pages import charts
from leaderboard.pages.filters import INACTIVE_AFTER, Filters, board_asked
from leaderboard.pages.rows import Row, table_rows

PAGE_SIZE = 50
CHARTED_PLAYERS = 5
TOO_MANY_ERRORS = 0.2
"""The share of a game's matches past which it carries a warning."""


def leaderboard(request: HttpRequest) -> HttpResponse:
    filters = Filters(request.GET)
    condition, method = filters.condition(), filters.cleaned_data.get("rating", "")
    name = board_asked(request.GET) or _default_board()
    game = None if name in boards.combined() else _game(name)
    live = game is not None and (not method or game.seats == 1)
    standings = _standings(game.id if game else name, live, method == "clean")
    page = Paginator(standings.filter(condition), PAGE_SIZE).get_page(request.GET.get("page"))
    digits = 2 if game and (game.seats == 1 or not live) else 1
    rows = table_rows(list(page), _ranks(standings, live), digits)
    context: dict[str, Any] = {
        "board": game.id if game else name,
        "title": game.id if game else boards.combined()[name].title,
        "combined": boards.combined(),
        "games": sorted({each.id for each in (*catalog.families(), game) if each}),
        "game": game,
        "live": live,
        "method": method,
        "filters": filters,
        "page": page,
        "rows": rows,
    }
    if game:
        summary = GameSummary.objects.filter(game=game.id).first()
        window = window_asked(request)
        context |= {
            "summary": summary,
            "error_prone": is_error_prone(summary),
            "window": window,
            "windows": charts.WINDOWS,
            "chart": _chart(game.id, rows[:CHARTED_PLAYERS], window),
        }
    return render(request, "leaderboard/leaderboard.html", context)


def method(request: HttpRequest) -> HttpResponse:
    context = {
        "provisional_matches": PROVISIONAL_MATCHES,
        "too_many_errors": round(100 * TOO_MANY_ERRORS),
        "inactive_days": INACTIVE_AFTER.days,
    }
    return render(request, "leaderboard/method.html", context)


def window_asked(request: HttpRequest) -> str:
    window = request.GET.get("window", "")
    return window if window in charts.WINDOWS else "7d"


def is_error_prone(summary: GameSummary | None) -> bool:
    enough = summary is not None and summary.matches >= PROVISIONAL_MATCHES
    return bool(enough and summary and summary.error_share > TOO_MANY_ERRORS)


def _default_board() -> str:
    if Standing.objects.filter(board=boards.OVERALL).exists():
        return boards.OVERALL
    game = Result.objects.order_by("-id").values_list("game", flat=True).first()
    return game if game and game in catalog.games() else boards.OVERALL


def _game(name: str) -> Game:
    try:
        return catalog.find(name)
    except catalog.UnknownGameError as error:
        raise Http404(str(error)) from None


def _standings(board: str, live: bool, clean_only: bool) -> QuerySet[Any]:
    if live:
        return Rating.objects.standings(board).filter(player__banned=False)
    rows = Standing.objects.filter(board=board, clean_only=clean_only, player__banned=False)
    return rows.select_related("player").order_by("-connected", "-cautious", "player")


def _ranks(standings: QuerySet[Any], live: bool) -> dict[int, tuple[int, int, int]]:
    """Among everybody on the board, so that a filter changes nobody's rank."""
    compared = standings if live else standings.filter(connected=True)
    table = np.array(compared.values_list("player", "low", "high")).reshape(-1, 3)
    best, worst = rank_ranges(table[:, 1], table[:, 2])
    ranks = zip(range(1, len(table) + 1), best.tolist(), worst.tolist(), strict=True)
    return dict(zip(table[:, 0].astype(int).tolist(), ranks, strict=True))


def _chart(game: str, rows: list[Row], window: str) -> charts.Chart | None:
    names = {row.standing.player_id: row.standing.name for row in rows}
    stored = Profile.objects.filter(game=game, player__in=names).values_list("player", "history")
    points = dict(stored)
    return charts.history({name: points.get(player, []) for player, name in names.items()}, window)
