"""`/leaderboard/`, and the page that explains it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena_games import catalog
from arena_games.catalog import game_title
from leaderboard import rules
from leaderboard.listing import INACTIVE_AFTER, Listing
from leaderboard.maths import elo
from leaderboard.models import GameSummary, Ladder, PlayerSummary, Result
from leaderboard.pages import charts, scales
from leaderboard.pages.cost_plot import CostPlot, cost_plot
from leaderboard.pages.filters import Filters
from leaderboard.pages.rows import groups_of, tables
from leaderboard.pages.scales import Scale
from leaderboard.rules import FIRST_PROVISIONAL, PROVISIONAL_MATCHES, UNLINKED

PAGE_SIZE = 50
CHARTED_PLAYERS = 5
PLOTTED_PLAYERS = 60
TOO_MANY_ERRORS = 0.2
"""A game shows a warning if errors decided more than this share of its matches."""


def leaderboard(request: HttpRequest) -> HttpResponse:
    filters = Filters(request.GET)
    shown = filters.listing()
    if not request.GET.keys() & {"board", "game", "skill", "subset"}:
        shown = or_latest_game(shown)
    rows = shown.rows().filter(filters.condition())
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    standings, groups = list(page), groups_of(rows)
    scale = scales.of_board(shown, standings)
    context: dict[str, Any] = {
        "scale": scale,
        "shown": shown,
        "game": shown.game,
        "games": _games_on_offer(shown),
        "ladders": Ladder.objects.of_the_site(),
        "filters": filters,
        "page": page,
        "leaders": leaders(scale, standings),
        "downloads": urlencode(shown.match_filters | filters.on_rows() | {"counted": "true"}),
        "citation": shown.query_with(filters.on_rows()),
        "tables": tables(shown, scale, standings, shown.ranks, groups, is_current=True),
        "plot": _cost_plot(shown, rows, groups[0]) if groups else None,
    }
    if shown.game:
        summary = GameSummary.objects.filter(ladder=shown.ladder, game=shown.board).first()
        window = window_asked(request)
        context |= {
            "summary": summary,
            "advantages": [(side, elo.POINTS * term) for side, term in summary.advantages]
            if summary
            else [],
            "awaited": [] if summary and summary.matches else replace(shown, live=True).rows()[:9],
            "error_prone": is_error_prone(summary),
            "window": window,
            "windows": charts.WINDOWS,
            "chart": None if scale == scales.TRUESKILL else _chart(shown, scale, standings, window),
        }
    return render(request, "leaderboard/leaderboard.html", context)


def method(request: HttpRequest) -> HttpResponse:
    context = {
        "rules": rules,
        "too_many_errors": round(100 * TOO_MANY_ERRORS),
        "inactive_days": INACTIVE_AFTER.days,
    }
    return render(request, "leaderboard/method.html", context)


def leaders(scale: Scale, standings: Sequence[Any]) -> str:
    """Return the text of a board's link preview: its first players, with their ratings."""
    first = [each for each in standings[:3] if each.section == standings[0].section != UNLINKED]
    named = ", ".join(f"{each.name} {scale.figure(scale.estimate(each)[0])}" for each in first)
    if not (first and scale.in_elo):
        return named
    return f"Elo above {'the random bot' if first[0].anchored else 'their average'}: {named}"


def window_asked(request: HttpRequest) -> str:
    window = request.GET.get("window", "")
    return window if window in charts.WINDOWS else "7d"


def is_error_prone(summary: GameSummary | None) -> bool:
    enough = summary is not None and summary.matches >= PROVISIONAL_MATCHES
    return bool(enough and summary and summary.error_share > TOO_MANY_ERRORS)


def or_latest_game(overall: Listing) -> Listing:
    """Return Overall, or while that is empty, the board of the game that was played last."""
    if overall.rows().exists():
        return overall
    results = Result.objects.filter(ladder=overall.ladder).order_by("-id")
    game = results.values_list("game", flat=True).first()
    return replace(overall, board=game) if game and game in catalog.games() else overall


def _games_on_offer(shown: Listing) -> list[tuple[str, str]]:
    """Return the title and id of each family's main game, and of every variant with matches."""
    played = GameSummary.objects.filter(ladder=shown.ladder, matches__gt=0)
    usual = shown.ladder.games or [game.id for game in catalog.families()]
    offered = {*usual, *played.values_list("game", flat=True), shown.board}
    return sorted((game_title(game), game) for game in offered & catalog.games().keys())


def _cost_plot(shown: Listing, rows: QuerySet[Any], group: int) -> CostPlot | None:
    """Plot one group's best players that have a known cost, whatever page they are on."""
    costed = rows.filter(section__in=(group, FIRST_PROVISIONAL + group), costed_games__gt=0)
    plotted = list(costed[:PLOTTED_PLAYERS])
    return cost_plot(plotted, scales.of_board(shown, plotted))


def _chart(shown: Listing, scale: Scale, rows: Sequence[Any], window: str) -> charts.Chart | None:
    """Chart the rating histories of the top rows, except other groups', whose zero differs."""
    groups = [(row, row.section == UNLINKED, row.section % FIRST_PROVISIONAL) for row in rows]
    first = [row for row, *group in groups if group == [False, groups[0][2]]][:CHARTED_PLAYERS]
    stored = PlayerSummary.objects.filter(ladder=shown.ladder, game=shown.board)
    own = stored.filter(player__in=[row.player_id for row in first])
    points = dict(own.values_list("player", "history"))
    return charts.history([(row, points.get(row.player_id, [])) for row in first], scale, window)
