"""The geometry of the plot of rating against cost. Positions are percentages, as in `axes`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from leaderboard.pages.axes import WIDE_GAP, Axis
from leaderboard.pages.scales import Scale

HEIGHT = 320
"""The plot's height in pixels, which `charts.css` sets."""
WIDE, NARROW = 640, 266
"""The plot widths at which labels must not overlap, in pixels: a wide page's least, a phone's."""
LONGEST_LABEL = 22
_LETTER, _LINE, _GAP = 6.8, 14, 8
_FREE_SHARE = 0.2
"""How far left of the logarithmic axis free players are put, as a share of its length.

A logarithmic axis has no zero.
"""

Box = tuple[float, float, float, float]


@dataclass
class Point:
    name: str
    url: str
    summary: str
    x: str
    y: str
    low: str
    high: str
    provisional: bool
    best_value: bool
    """Whether every player that costs no more is rated lower."""
    label: str = ""
    """The text beside the point, or "" if there is no room for it."""
    leftwards: bool = False
    wide_only: bool = False


@dataclass(frozen=True)
class CostPlot:
    points: list[Point]
    frontier: list[tuple[Point, Point]]
    """Each of the best-value points, with the next dearer one."""
    costs: list[tuple[str, str]]
    """The position and the label of each tick."""
    ratings: list[tuple[str, str]]
    levels: list[tuple[str, str]]
    unit: str


def dollars(amount: float) -> str:
    """Format an amount with three decimals, or more if two significant digits need them."""
    decimals = max(3, 1 - math.floor(math.log10(amount))) if amount > 0 else 3
    return f"${amount:.{decimals}f}"


def cost_plot(standings: Sequence[Any], scale: Scale) -> CostPlot | None:
    """Lay out the plot for standings that are comparable with each other and all have a cost."""
    if not standings:
        return None
    standings = sorted(standings, key=lambda each: (each.cost_a_match, -each.rating))
    across, positions, ticks = _cost_axis([each.cost_a_match for each in standings])
    upwards = scale.axis(standings)

    def y(rating: float) -> str:
        return f"{100 - upwards.at(rating):.1f}"

    points, best = [], -math.inf
    for each, position in zip(standings, positions, strict=True):
        rating, low, high = scale.estimate(each)
        best_value = rating > best and not each.provisional
        best = rating if best_value else best
        cost = dollars(each.cost_a_match)
        points.append(
            Point(
                each.name,
                each.player.get_absolute_url(),
                f"{each.name}: {scale.figure(rating)}, at {cost} a match",
                str(across.at(position)),
                y(rating),
                y(low),
                y(high),
                provisional=each.provisional,
                best_value=best_value,
            )
        )
    _add_labels(points)
    return CostPlot(
        points,
        list(pairwise(point for point in points if point.best_value)),
        [(str(across.at(position)), label) for position, label in ticks],
        [(y(value), label) for value, label in upwards.ticks],
        [(y(mark.elo), mark.short_name) for mark in upwards.spaced_marks(WIDE_GAP)],
        scale.heading,
    )


def _cost_axis(costs: Sequence[float]) -> tuple[Axis, list[float], list[tuple[float, str]]]:
    """Return a logarithmic axis over whole powers of ten, each cost's value, and the ticks."""
    logs = [math.log10(cost) for cost in costs if cost > 0]
    if not logs:
        return Axis.over([0]), [0] * len(costs), [(0, "free")]
    first = math.floor(min(logs))
    last = max(math.ceil(max(logs)), first + 1)
    powers = range(first, last + 1, math.ceil((last - first) / 4))
    ticks = [(float(power), f"${10.0**power:.{max(0, -power)}f}") for power in powers]
    free = first - _FREE_SHARE * (last - first) if len(logs) < len(costs) else first
    ticks += [(free, "free")] if free < first else []
    return Axis(free, last), [math.log10(cost) if cost > 0 else free for cost in costs], ticks


def _add_labels(points: Sequence[Point]) -> None:
    """Name as many points as there is room for: the best-value ones first, and then the best."""
    taken = {width: [_dot(point, width) for point in points] for width in (WIDE, NARROW)}
    for point in sorted(points, key=lambda point: (not point.best_value, float(point.y))):
        label = _shortened(point.name)
        room = {
            leftwards: [
                width
                for width, boxes in taken.items()
                if _is_free(_label_box(point, label, leftwards, width), boxes, width)
            ]
            for leftwards in (True, False)
        }
        sides = [leftwards for leftwards, widths in room.items() if WIDE in widths]
        if sides:
            point.label, point.leftwards = label, max(sides, key=lambda side: len(room[side]))
            point.wide_only = NARROW not in room[point.leftwards]
            for width in room[point.leftwards]:
                taken[width].append(_label_box(point, label, point.leftwards, width))


def _shortened(name: str) -> str:
    """Shorten a long name in the middle, since names of one family tend to differ at the ends."""
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"


def _centre(point: Point, width: int) -> tuple[float, float]:
    return float(point.x) * width / 100, float(point.y) * HEIGHT / 100


def _dot(point: Point, width: int) -> Box:
    x, y = _centre(point, width)
    return x - 4, y - 4, x + 4, y + 4


def _label_box(point: Point, label: str, leftwards: bool, width: int) -> Box:
    (x, y), length = _centre(point, width), _LETTER * len(label)
    left = x - _GAP - length if leftwards else x + _GAP
    return left, y - _LINE / 2, left + length, y + _LINE / 2


def _is_free(box: Box, taken: Sequence[Box], width: int) -> bool:
    left, top, right, bottom = box
    inside = left >= 0 and right <= width
    return inside and not any(
        left < other[2] and other[0] < right and top < other[3] and other[1] < bottom
        for other in taken
    )
