"""An axis with round ticks, and intervals drawn on it.

Positions are percentages and the SVG has no `viewBox`, so a drawing stretches with the page while
its text and dots keep their size.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.utils.html import format_html, format_html_join

MOST_STEPS = 6
MARGIN = 6
"""The percentage left free at each end, so that a dot or a tick's label is not cut off."""

_INTERVAL = (
    '<svg class="interval {}" aria-hidden="true">{}'
    '<line class="bar" x1="{}%" x2="{}%" y1="50%" y2="50%"/><circle cx="{}%" cy="50%" r="4.5"/>'
    "</svg>"
)


@dataclass(frozen=True)
class Axis:
    least: float
    most: float

    @classmethod
    def over(cls, values: Iterable[float]) -> "Axis":
        """Equal values come out in the middle."""
        every = list(values) or [0]
        least, most = min(every), max(every)
        return cls(least, most) if most - least > 1e-6 else cls(least - 1, most + 1)

    def at(self, value: float) -> float:
        """The value's position, in percent of the axis's length."""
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
        """The ticks' labels, to go above a column of intervals."""
        labels = ((self.at(value), label) for value, label in self.ticks)
        return format_html(
            '<svg class="scale" role="img" aria-label="95% interval, on a scale">{}</svg>',
            format_html_join("", '<text x="{}%" y="12">{}</text>', labels),
        )

    def interval(self, low: float, middle: float, high: float, style: str = "") -> str:
        """A bar with a dot. `style` holds CSS classes."""
        ends = self.at(low), self.at(high), self.at(middle)
        return format_html(_INTERVAL, style, self._grid, *ends)

    @cached_property
    def _grid(self) -> str:
        line = '<line class="grid" x1="{0}%" x2="{0}%" y2="100%"/>'
        return format_html_join("", line, ([self.at(value)] for value, _ in self.ticks))
