"""A report's estimates as bars on a shared axis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from arena_games.catalog import game_title
from leaderboard.levels import Mark
from leaderboard.pages.axes import Axis
from tournaments.analysis import cells, suite_tables, tables
from tournaments.analysis.breakdown import ALL
from tournaments.analysis.tables import Report

Row = Mapping[str, Any]
_BARS = "Bars are 95% intervals"


@dataclass(frozen=True)
class Bar:
    name: str
    figures: str
    drawing: str


@dataclass(frozen=True)
class Plot:
    axis: Axis
    bars: list[Bar]


@dataclass(frozen=True)
class MainFigure:
    title: str
    caption: str
    plot: Plot


def main(report: Report) -> MainFigure | None:
    """Return the one figure that leads a run's page: its ratings, or else its scores."""
    if plot := _of_games(report):
        marks = (
            "In each row, the last dotted line is the strongest level, and one well before it is "
            "the reference bot."
        )
        return MainFigure("Ratings", f"{tables.elo_unit(report)}. {_BARS}. {marks}", plot)
    if plot := _plot([(row["name"], row) for row in tables.elo_ratings(report)], "d"):
        caution = "whether two players differ is for the verdict to say"
        return MainFigure("Ratings", f"{tables.elo_unit(report)}. {_BARS}; {caution}.", plot)
    by_game = [(_game(row["game"]), row) for row in report.get("scores", ())]
    by_player = [(row["name"], row) for row in tables.shown_rows(report) if row["game"] == ALL]
    shares = [(name, row | {"value": row["score"]}) for name, row in by_game or by_player]
    if plot := _plot(shares, ".0%", extent=(0, 100)):
        what = "The score" if report.get("kind") == "positions" else "The share of the points"
        return MainFigure("Scores", f"{what}, in per cent. {_BARS}.", plot)
    return None


def _game(game: str) -> str:
    return "Overall" if game == "overall" else game_title(game)


def _of_games(report: Report) -> Plot | None:
    """Return the plot of ratings by game, in which each bar marks its own game's levels."""
    rows = [(suite_tables.game_of(row), row) for row in report.get("game_ratings", ())]
    if len(rows) > 1 and "levels" in report:
        rows.insert(0, ("Overall", report["score"] | report["levels"]))
    return _plot(rows, "d")


def _plot(rows: Sequence[tuple[str, Row]], form: str, extent: Sequence[float] = ()) -> Plot | None:
    if not rows:
        return None
    points = [point for _, row in rows for point in (*cells.drawn(row), *_levels(row).values())]
    axis, bars = Axis.over(extent or points), []
    for name, row in rows:
        marks = (Mark(level, elo) for level, elo in _levels(row).items() if elo)
        own = replace(axis, marks=tuple(marks))
        is_fixed = row["low"] == row["high"] == 0
        figures = f"{0:{form}}" if is_fixed else cells.in_short(row, form)
        low, value, high = (100 * end if form.endswith("%") else end for end in cells.drawn(row))
        bars.append(Bar(name, figures, own.interval(low, value, high)))
    return Plot(axis, bars)


def _levels(row: Row) -> dict[str, float]:
    named = {name: row[name] for name in ("reference", "strongest") if name in row}
    return named and {"random": 0} | named
