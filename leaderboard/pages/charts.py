"""The geometry of the charts. Templates turn it into SVG, with the same numbers as text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils import timezone

from arena_games.game import SKILLS
from leaderboard.pages.axes import WIDE_GAP, Axis
from leaderboard.pages.scales import Scale

WINDOWS = {
    "48h": timedelta(hours=48),
    "7d": timedelta(days=7),
    "30d": timedelta(days=30),
    "all": timedelta.max,
}

_LEFT, _RIGHT, _TOP, _BOTTOM = 36, 374, 8, 156
_CENTRE, _RADIUS = (200, 150), 100
_TIME_FORMS = (
    (600, "%-d %b %H:%M:%S"),
    (4 * 86_400, "%-d %b %H:%M"),
    (180 * 86_400, "%-d %b"),
    (math.inf, "%-d %b %Y"),
)
"""How to write a time on an axis that spans up to so many seconds."""


@dataclass(frozen=True)
class Series:
    name: str
    path: str
    dots: str
    """A zero-length path at each point, which a round cap draws as a dot."""
    summary: str


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    anchor: str = "middle"


@dataclass(frozen=True)
class Chart:
    series: list[Series]
    grid: str
    labels: list[Label]
    levels: str = ""
    """The path of the lines that mark levels."""


def _dots(points: Sequence[tuple[float, float] | None]) -> str:
    return "".join(f"M{x} {y}h0" for x, y in filter(None, points))


def history(
    histories: Sequence[tuple[Any, Sequence[Sequence[float]]]], scale: Scale, window: str
) -> Chart | None:
    """Draw each standing's history. A rating holds until the next match, so it is a staircase."""
    points_by_name = {}
    for standing, stored in histories:
        # Others' matches have moved its rating since its history was stored.
        moved = standing.elo - stored[-1][1] if scale.in_elo and stored else 0
        points_by_name[standing.name] = [(time, value + moved) for time, value in stored]
    now = timezone.now().timestamp()
    opens = now - WINDOWS[window].total_seconds()
    start, end = _time_span([t for each in points_by_name.values() for t, _ in each], opens, now)
    lines = {}
    for name, points in points_by_name.items():
        earlier = [(start, value) for time, value in points if time < opens][-1:]
        if line := earlier + [(time, value) for time, value in points if time >= opens]:
            lines[name] = line
    if not lines:
        return None
    values = [value for line in lines.values() for _, value in line]
    marks = scale.marks_beside(standing for standing, _ in histories)
    axis = Axis.with_levels(values, marks) if scale.in_elo else Axis.over(values)

    def x(time: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (time - start) / (end - start), 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * axis.at(value) / 100, 1)

    series = []
    for name, (first, *rest) in lines.items():
        last = (rest or [first])[-1][1]
        steps = "".join(f"H{x(time)}V{y(value)}" for time, value in rest)
        path = f"M{x(first[0])} {y(first[1])}{steps}H{_RIGHT}"
        summary = f"from {scale.figure(first[1])} to {scale.figure(last)}"
        series.append(Series(name, path, _dots([(_RIGHT, y(last))]), summary))
    form = next(form for longest, form in _TIME_FORMS if end - start <= longest)
    labels = [Label(_LEFT - 4, y(level) + 3, text, "end") for level, text in axis.ticks] + [
        Label(x(time), _BOTTOM + 16, datetime.fromtimestamp(time, UTC).strftime(form), anchor)
        for time, anchor in ((start, "start"), ((start + end) / 2, "middle"), (end, "end"))
    ]
    grid = "".join(f"M{_LEFT} {y(level)}H{_RIGHT}" for level, _ in axis.ticks)
    levels = axis.spaced_marks(WIDE_GAP)
    labels += [Label(_RIGHT + 5, y(mark.elo) + 3, mark.short_name, "start") for mark in levels]
    return Chart(series, grid, labels, "".join(f"M{_LEFT} {y(m.elo)}H{_RIGHT}" for m in levels))


def _time_span(times: Sequence[float], opens: float, now: float) -> tuple[float, float]:
    """Return the part of the window in which matches were played, or all of it if none was.

    Drawn across the whole window, an hour's matches would be one vertical line.
    """
    if not (inside := [time for time in times if time >= opens]):
        return opens, now
    first, last = min(inside), max(inside)
    margin = (last - first) / 20 or 60
    return first - margin, last + margin


def radar(skills_by_name: Mapping[str, Mapping[str, float]], level: Mapping[str, float]) -> Chart:
    """Draw players' Elo points in each skill, and one level's.

    A skill with no data has no point, and no line runs to it.
    """
    every = [points for known in (*skills_by_name.values(), level) for points in known.values()]
    rim = 100 * max(1, math.ceil(max(every, default=0) / 100))
    hub = min([0, *every]) - rim / 4

    def corners_of(known: Mapping[str, float]) -> list[tuple[float, float] | None]:
        return [
            at(axis, (known[key] - hub) / (rim - hub)) if key in known else None
            for axis, key in enumerate(SKILLS)
        ]

    def at(axis: int, reach: float) -> tuple[float, float]:
        angle = 2 * math.pi * axis / len(SKILLS)
        x, y = _RADIUS * reach * math.sin(angle), -_RADIUS * reach * math.cos(angle)
        return round(_CENTRE[0] + x, 1), round(_CENTRE[1] + y, 1)

    def outline(corners: Sequence[tuple[float, float] | None]) -> str:
        sides = zip(corners, [*corners[1:], corners[0]], strict=True)
        return "".join("M{} {}L{} {}".format(*one, *two) for one, two in sides if one and two)

    axes = range(len(SKILLS))
    series = []
    for name, known in skills_by_name.items():
        corners = corners_of(known)
        summary = f"{len(known)} of {len(SKILLS)} skills known"
        series.append(Series(name, outline(corners), _dots(corners), summary))
    rings = "".join(outline(corners_of(dict.fromkeys(SKILLS, ring))) for ring in (0, rim))
    spokes = "".join("M{} {}L{} {}".format(*_CENTRE, *at(axis, 1)) for axis in axes)
    heights = {ring: at(0, (ring - hub) / (rim - hub))[1] for ring in (0, rim)}
    labels = [Label(_CENTRE[0] + 3, y + 13, str(ring), "start") for ring, y in heights.items()]
    for axis, key in enumerate(SKILLS):
        x, y = at(axis, 1.1)
        anchor = "middle" if x == _CENTRE[0] else "start" if x > _CENTRE[0] else "end"
        labels.append(Label(x, y + 4, "Theory of mind" if key == "mind" else key.title(), anchor))
    return Chart(series, rings + spokes, labels, outline(corners_of(level)))
