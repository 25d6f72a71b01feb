"""An axis with round ticks, and intervals drawn on it.

Positions are percentages and the SVG has no `viewBox`, so a drawing stretches with the page while
its text and dots keep their size.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.html import format_html, format_html_join

from leaderboard.levels import Mark

MOST_STEPS = 6
MARGIN = 6
"""The percentage left free at each end, so that a dot or a tick's label is not cut off."""
WIDE_GAP, NARROW_GAP = 8, 20
"""The least percentage between the names of two levels, on a wide axis and on a narrow one."""

_LEVELS = '<svg class="level-names" aria-hidden="true">{}</svg>'
_INTERVAL = (
    '<svg class="interval {}" aria-hidden="true">{}'
    '<line class="bar" x1="{}%" x2="{}%" y1="50%" y2="50%"/><circle cx="{}%" cy="50%" r="4.5"/>'
    "</svg>"
)


@dataclass(frozen=True)
class Axis:
    least: float
    most: float
    marks: tuple[Mark, ...] = ()

    @classmethod
    def over(cls, values: Iterable[float]) -> "Axis":
        """Return an axis that spans the values. If they are all equal, they lie at its middle."""
        every = list(values) or [0]
        least, most = min(every), max(every)
        return cls(least, most) if most - least > 1e-6 else cls(least - 1, most + 1)

    @classmethod
    def with_levels(cls, points: Iterable[float], marks: Sequence[Mark]) -> "Axis":
        """Return an axis of Elo points that reaches the random bot and the next level up."""
        every = [0, *points]
        above = [mark.elo for mark in marks if mark.elo > max(every)]
        plain = cls.over([*every, min(above, default=0)])
        return cls(plain.least, plain.most, tuple(m for m in marks if m.elo <= plain.most))

    def spaced_marks(self, gap: float, among: Sequence[Mark] | None = None) -> list[Mark]:
        """Return the highest mark, and those below it that stand `gap` percent from the last."""
        kept: list[Mark] = []
        for mark in sorted(self.marks if among is None else among, key=lambda mark: -mark.elo):
            if not kept or self.at(kept[-1].elo) - self.at(mark.elo) >= gap:
                kept.append(mark)
        return kept

    def at(self, value: float) -> float:
        """Return the value's position, in percent of the axis's length."""
        share = (value - self.least) / (self.most - self.least)
        return round(MARGIN + (100 - 2 * MARGIN) * share, 1)

    @cached_property
    def ticks(self) -> list[tuple[float, str]]:
        """Each tick's value and label. They are 1, 2 or 5 times a power of ten apart."""
        shortest = (self.most - self.least) / MOST_STEPS
        power = 10.0 ** math.floor(math.log10(shortest))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= shortest * 0.999)
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        beyond = (self.most - self.least) / 50  # A tick may stand a little way into the margin.
        first, last = (
            math.ceil((self.least - beyond) / step),
            math.floor((self.most + beyond) / step),
        )
        return [(n * step, f"{n * step:z.{decimals}f}") for n in range(first, last + 1)]

    @cached_property
    def scale(self) -> str:
        """The levels' names and the ticks' labels, to go above a column of intervals.

        A narrow axis hides the labels that have the class `minor`.
        """
        text = '<text class="{}" x="{}%" y="12">{}</text>'
        ticks, wide = self.ticks, self.spaced_marks(WIDE_GAP)
        narrow = self.spaced_marks(NARROW_GAP, wide)
        names = [("minor" * (m not in narrow), self.at(m.elo), m.short_name) for m in wide]
        step = ticks[1][0] - ticks[0][0]
        labels = (
            ("minor" * (len(ticks) > 3 and round(value / step) % 2), self.at(value), label)
            for value, label in ticks
        )
        return format_html(
            '{}<svg class="scale" role="img" aria-label="95% interval, on a scale">{}</svg>',
            format_html(_LEVELS, format_html_join("", text, names)) if names else "",
            format_html_join("", text, labels),
        )

    def interval(self, low: float, middle: float, high: float, style: str = "") -> str:
        """Return the SVG of an interval: a bar with a dot. `style` holds CSS classes."""
        ends = self.at(low), self.at(high), self.at(middle)
        return format_html(_INTERVAL, style, self._grid, *ends)

    @cached_property
    def _grid(self) -> str:
        """The SVG grid lines: at zero and each named level, or else at each tick."""
        line = '<line class="{0}" x1="{1}%" x2="{1}%" y2="100%"/>'
        levels = [("level", self.at(mark.elo)) for mark in self.spaced_marks(WIDE_GAP)]
        ticks = [0] if levels else [value for value, _ in self.ticks]
        return format_html_join("", line, [*(("grid", self.at(at)) for at in ticks), *levels])
