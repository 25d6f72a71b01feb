"""A player's rating from its results against levels whose ratings are known.

Ratings are Elo points above the random bot. A rating over several games is the mean of theirs.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

Z_95 = 1.96
ELO = 400 / math.log(10)
"""The Elo points in one unit of log-odds."""
FLOOR, ABOVE_THE_TOP = -400, 200
"""The ends of a game's scale, relative to the random bot and to the top level.

There, a player scores 9% against the random bot, or 76% against the top level. Results beyond them
say only that the player is at least that weak or strong.
"""
FEWEST_DEALS = 3
"""The fewest deals of each game before a suite may stop because it is precise enough."""
_PRIOR_DEALS = 3
"""The weight, in deals, of the prior belief that the deals scatter as they usually do."""
_LEAST_PRIOR_DEVIATION = 800


@dataclass(frozen=True)
class DealResult:
    """One deal's matches, or in a solo game its comparison with each level."""

    opponents: Sequence[float]
    """The opponents' ratings."""
    points: Sequence[float]
    """The points against each opponent. With luck taken out, they may be under 0 or over 1."""


@dataclass(frozen=True)
class Rating:
    value: float
    low: float
    high: float
    """The upper end of the 95% interval. Both `low` and `high` stay within the scale."""
    is_at_floor: bool = False
    is_at_ceiling: bool = False

    def as_json(self) -> dict[str, int | None]:
        """Return the rating in whole points.

        An end of the interval that cannot be known is None.
        """
        return {
            "value": round(self.value),
            "low": None if self.is_at_floor else round(self.low),
            "high": None if self.is_at_ceiling else round(self.high),
        }


@dataclass(frozen=True)
class Evidence:
    """A player's results in one game, and the rating that follows from them."""

    top: float
    """The rating of the strongest level that the player could meet."""
    deals: Sequence[DealResult] = ()
    usual_scatter: float = 1
    """How much this game's deals scatter, where independent coin tosses would give 1."""

    @cached_property
    def rating(self) -> Rating:
        """The maximum-likelihood rating, with its 95% likelihood-ratio interval."""
        allowed = self._grid[self._log_likelihood >= -self.dispersion * Z_95**2 / 2]
        value, (floor, ceiling) = self._likeliest, self._grid[[0, -1]].tolist()
        low, high = allowed[[0, -1]].tolist()
        return Rating(value, low, high, value == floor, value == ceiling)

    @cached_property
    def residuals(self) -> list[float]:
        """How many points each deal gave beyond what the rating predicts."""
        return [
            float(sum(deal.points) - _chance(self._likeliest - np.array(deal.opponents)).sum())
            for deal in self.deals
        ]

    @cached_property
    def scatter(self) -> float:
        """The sum of the squared residuals, with the prior's share."""
        return sum(each**2 for each in self.residuals) + self._prior_weight * self.usual_scatter

    def most_telling(self, opponents: Mapping[str, float]) -> str:
        """Return the opponent against which the result is least certain."""
        middle, deviation = min(self.top / 2, 400), max(_LEAST_PRIOR_DEVIATION, self.top / 2)
        log = self._log_likelihood - ((self._grid - middle) / deviation) ** 2 / 2
        belief = np.exp(log - log.max())

        def information(name: str) -> float:
            chances = _chance(self._grid - opponents[name])
            return float(belief @ (chances * (1 - chances)))

        return max(opponents, key=information)

    @cached_property
    def _grid(self) -> Floats:
        return np.arange(FLOOR, round(self.top) + ABOVE_THE_TOP + 1, dtype=np.float64)

    @cached_property
    def _totals(self) -> dict[float, tuple[float, int]]:
        """The points won and the matches played against each opponent's rating."""
        totals: dict[float, tuple[float, int]] = {}
        for deal in self.deals:
            for opponent, points in zip(deal.opponents, deal.points, strict=True):
                won, played = totals.get(opponent, (0, 0))
                totals[opponent] = won + points, played + 1
        return totals

    @cached_property
    def _log_likelihood(self) -> Floats:
        log = np.zeros_like(self._grid)
        for opponent, (won, played) in self._totals.items():
            odds = (self._grid - opponent) / ELO
            log += won * odds - played * np.logaddexp(0, odds)
        return np.asarray(log - log.max())

    @cached_property
    def _likeliest(self) -> float:
        return float(self._grid[self._log_likelihood.argmax()])

    @cached_property
    def _prior_weight(self) -> float:
        return _PRIOR_DEALS * fmean([len(deal.points) for deal in self.deals] or [1]) / 4

    @cached_property
    def dispersion(self) -> float:
        """How much the player's deals scatter, where independent coin tosses would give 1."""
        chances = {level: float(_chance(self._likeliest - level)) for level in self._totals}
        tossed = sum(p * (1 - p) * self._totals[level][1] for level, p in chances.items())
        return self.scatter / (tossed * (1 - 1 / max(1, len(self.deals))) + self._prior_weight)


def mean_of(ratings: Sequence[Rating], weights: Sequence[float] | None = None) -> Rating:
    """Return the weighted mean. It is only a bound if most of the weight is at one end of a scale.

    Each side of its interval comes from that side of the parts' intervals (Zou and Donner, 2008).
    """
    shares = np.array(weights or [1] * len(ratings), dtype=np.float64)
    shares /= shares.sum()
    value = float(shares @ [each.value for each in ratings])
    below = math.hypot(*(shares * [each.value - each.low for each in ratings]))
    above = math.hypot(*(shares * [each.high - each.value for each in ratings]))
    is_at_floor = bool(shares @ [each.is_at_floor for each in ratings] > 0.501)
    is_at_ceiling = bool(shares @ [each.is_at_ceiling for each in ratings] > 0.501)
    return Rating(value, value - below, value + above, is_at_floor, is_at_ceiling)


def is_precise(games: Mapping[str, Evidence], precision: float) -> bool:
    if not games or any(len(each.deals) < FEWEST_DEALS for each in games.values()):
        return False
    overall = mean_of([each.rating for each in games.values()])
    return overall.high - overall.low <= 2 * precision


def _chance(lead: Floats | float) -> Floats:
    return np.asarray(1 / (1 + 10 ** (-np.asarray(lead) / 400)))
