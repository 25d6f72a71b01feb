"""The geometry of the charts. Templates turn it into SVG, with the same numbers as text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from arena_games.game import SKILLS

WINDOWS = {"48h": timedelta(hours=48), "7d": timedelta(days=7), "30d": timedelta(days=30)}

_LEFT, _RIGHT, _TOP, _BOTTOM = 36, 394, 8, 156
_CENTRE, _RADIUS = (200, 150), 100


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


def _dots(points: Sequence[tuple[float, float] | None]) -> str:
    return "".join(f"M{x} {y}h0" for x, y in filter(None, points))


def history(points_by_name: Mapping[str, Sequence[Sequence[float]]], window: str) -> Chart | None:
    """A rating holds until the next match, so each line is a staircase that reaches today."""
    end = timezone.now().timestamp()
    start = end - WINDOWS[window].total_seconds()
    lines = {}
    for name, points in points_by_name.items():
        earlier = [(start, value) for time, value in points if time < start][-1:]
        if line := earlier + [(time, value) for time, value in points if time >= start]:
            lines[name] = line
    if not lines:
        return None
    values = [value for line in lines.values() for _, value in line]
    pad = (max(values) - min(values)) / 10 or 1
    least, most = min(values) - pad, max(values) + pad

    def x(time: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * min(1, (time - start) / (end - start)), 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - least) / (most - least), 1)

    series = []
    for name, (first, *rest) in lines.items():
        last = (rest or [first])[-1][1]
        steps = "".join(f"H{x(time)}V{y(value)}" for time, value in rest)
        path = f"M{x(first[0])} {y(first[1])}{steps}H{_RIGHT}"
        series.append(
            Series(name, path, _dots([(_RIGHT, y(last))]), f"{first[1]:.1f} to {last:.1f}")
        )
    levels = [least + (most - least) * share for share in (0.05, 0.5, 0.95)]
    form = "%b %d" if window != "48h" else "%a %H:%M"
    labels = [Label(_LEFT - 4, y(level) + 3, f"{level:.1f}", "end") for level in levels] + [
        Label(x(time), _BOTTOM + 16, datetime.fromtimestamp(time, UTC).strftime(form), anchor)
        for time, anchor in ((start, "start"), ((start + end) / 2, "middle"), (end, "end"))
    ]
    return Chart(series, "".join(f"M{_LEFT} {y(level)}H{_RIGHT}" for level in levels), labels)


def radar(skills_by_name: Mapping[str, Mapping[str, float]]) -> Chart:
    """A skill with no data has no point, and no line runs to it."""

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
        corners = [
            at(axis, known[key]) if key in known else None for axis, key in enumerate(SKILLS)
        ]
        summary = f"{len(known)} of {len(SKILLS)} skills known"
        series.append(Series(name, outline(corners), _dots(corners), summary))
    rings = "".join(outline([at(axis, reach) for axis in axes]) for reach in (0.5, 1))
    spokes = "".join("M{} {}L{} {}".format(*_CENTRE, *at(axis, 1)) for axis in axes)
    labels = []
    for axis, key in enumerate(SKILLS):
        x, y = at(axis, 1.1)
        anchor = "middle" if x == _CENTRE[0] else "start" if x > _CENTRE[0] else "end"
        labels.append(Label(x, y + 4, "Theory of mind" if key == "mind" else key.title(), anchor))
    return Chart(series, rings + spokes, labels)
