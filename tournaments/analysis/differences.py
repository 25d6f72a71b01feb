"""The difference between two scores, with a 95% interval. It needs no Django.

Each score in a game has its own variance. Where two players met the same deals, their luck is
alike, and the covariance of their residuals on those deals is taken off. So one formula serves
runs that share all their deals, some or none.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from arena_games.yardstick.rating import Z_95, Evidence


@dataclass(frozen=True)
class Estimate:
    """One player's score in one game."""

    value: float
    centre: float
    """The middle of the score's interval, which a prior may have moved."""
    variance: float
    luck: Mapping[str, float]
    """Each deal's residual by the deal's name, scaled so that the squares sum to less than 1."""


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float


def share(scores: Mapping[str, float], distinct: int, games: int) -> Estimate:
    """Estimate a share of the points from its deals, of which `distinct` repeat no other.

    A made-up win and loss keep a few equal results from giving an interval of no width. A mean
    over several `games` spreads that prior over them.
    """
    prior, weight = min(1, 2 / games), distinct / len(scores)
    count = distinct + 2 * prior
    centre = (weight * sum(scores.values()) + prior) / count
    residuals = {deal: math.sqrt(weight) * (score - centre) for deal, score in scores.items()}
    scatter = sum(each**2 for each in residuals.values()) + prior * (centre**2 + (1 - centre) ** 2)
    luck = {deal: each / math.sqrt(scatter) for deal, each in residuals.items()}
    return Estimate(fmean(scores.values()), centre, scatter / (count * max(1, count - 1)), luck)


def rating(evidence: Evidence, deals: Sequence[str]) -> Estimate:
    """Estimate a rating as its report does. `deals` names those of the evidence, in order."""
    scale = math.sqrt(evidence.scatter)
    luck = {deal: each / scale for deal, each in zip(deals, evidence.residuals, strict=True)}
    own = evidence.rating
    deviation = max(own.high - own.value, own.value - own.low) / Z_95
    return Estimate(own.value, own.value, deviation**2, luck)


def between(games: Sequence[tuple[Estimate, Estimate]]) -> Difference:
    """Return the first player's mean score over these games less the second's."""
    value = fmean(first.value - second.value for first, second in games)
    centre = fmean(first.centre - second.centre for first, second in games)
    margin = Z_95 * math.sqrt(sum(_variance(*pair) for pair in games)) / len(games)
    return Difference(value, min(value, centre - margin), max(value, centre + margin))


def _variance(first: Estimate, second: Estimate) -> float:
    correlation = sum(own * second.luck.get(deal, 0) for deal, own in first.luck.items())
    covariance = correlation * math.sqrt(first.variance * second.variance)
    return first.variance + second.variance - 2 * covariance
