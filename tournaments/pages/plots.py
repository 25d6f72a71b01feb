"""A report's estimates as bars on a shared axis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from arena_games.catalog import game_title
from leaderboard.levels import Mark
from leaderboard.pages.axes import Axis
from tournaments.analysis import cells, tables
from tournaments.analysis.tables import Report

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Bar:
    name: str
    figures: str
    drawing: str


@dataclass(frozen=True)
class Plot:
    axis: Axis
    bars: list[Bar]


def of_a_ranking(report: Report) -> Plot | None:
    return _plot([(row["name"], row) for row in tables.elo_ratings(report)], "d")


def of_shares(report: Report) -> Plot | None:
    rows = [(game_title(r["game"]), r | {"value": r["score"]}) for r in report.get("scores", ())]
    return _plot(rows, ".2f", extent=(0, 1))


def of_games(report: Report) -> Plot | None:
    """Each game has its own levels, so each bar marks its own."""
    rows = [(game_title(row["game"]), row) for row in report.get("game_ratings", ())]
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
        bars.append(Bar(name, cells.in_short(row, form), own.interval(*cells.drawn(row))))
    return Plot(axis, bars)


def _levels(row: Row) -> dict[str, float]:
    named = {name: row[name] for name in ("reference", "strongest") if name in row}
    return named and {"random": 0} | named
