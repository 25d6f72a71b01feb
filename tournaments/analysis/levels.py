"""A player's rating from its matches against levels whose ratings are known. It needs no Django.

Ratings are Elo points above the random bot. A suite's is the mean of its games'.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import numpy as np

from leaderboard.maths.comparisons import Floats
from leaderboard.maths.skill import Z_95

REACH = 800
"""How far below the random bot, or above the best, a rating can be."""
PRIOR_DEVIATION = 800
FEWEST_DEALS = 3
"""Of each game, before a suite may stop."""
_PRIOR_DEALS = 3
"""How many deals' worth of belief there is that matches scatter as independent coin tosses do."""
_STEP = 5


@dataclass(frozen=True)
class DealResult:
    opponent: float
    """Its rating."""
    score: float
    """The mean over the deal's matches."""
    matches: int


@dataclass(frozen=True)
class Evidence:
    """What is known of a player in one game."""

    best: float
    """The rating of the game's top level."""
    deals: list[DealResult] = field(default_factory=list)

    @cached_property
    def rating(self) -> float:
        return float(self._belief @ self._grid)

    @cached_property
    def variance(self) -> float:
        """Scaled by how much the deals scatter. With draws, that is less than coin tosses do."""
        tossed = sum(p * (1 - p) for p in self._expected) * (1 - 1 / max(1, len(self.deals)))
        scale = self.scatter / (tossed + _PRIOR_DEALS / 4)
        return float(self._belief @ (self._grid - self.rating) ** 2 * scale)

    @cached_property
    def residuals(self) -> list[float]:
        """How far each deal's score is from what the rating predicts, weighted by its matches."""
        pairs = zip(self.deals, self._expected, strict=True)
        return [math.sqrt(deal.matches) * (deal.score - expected) for deal, expected in pairs]

    @cached_property
    def scatter(self) -> float:
        """The sum of the squared residuals, with the prior's share."""
        return sum(each**2 for each in self.residuals) + _PRIOR_DEALS / 4

    @cached_property
    def _expected(self) -> list[float]:
        return list(
            _chance(self.rating - np.array([each.opponent for each in self.deals])).tolist()
        )

    def most_telling(self, opponents: Mapping[str, float]) -> str:
        """The opponent against which the result is least certain."""
        belief = self._belief

        def information(name: str) -> float:
            chances = _chance(self._grid - opponents[name])
            return float(belief @ (chances * (1 - chances)))

        return max(opponents, key=information)

    @cached_property
    def _by_opponent(self) -> dict[float, list[DealResult]]:
        found = defaultdict(list)
        for deal in self.deals:
            found[deal.opponent].append(deal)
        return found

    @cached_property
    def _grid(self) -> Floats:
        return np.arange(-REACH, self.best + REACH, _STEP, dtype=np.float64)

    @cached_property
    def _belief(self) -> Floats:
        log = -(((self._grid - self.best / 2) / PRIOR_DEVIATION) ** 2) / 2
        for opponent, deals in self._by_opponent.items():
            chances = _chance(self._grid - opponent)
            won = sum(deal.matches * deal.score for deal in deals)
            lost = sum(deal.matches for deal in deals) - won
            log += won * np.log(chances) + lost * np.log1p(-chances)
        belief = np.exp(log - log.max())
        return np.asarray(belief / belief.sum())


def overall(games: Mapping[str, Evidence]) -> tuple[float, float]:
    """The rating, and half the width of its 95% interval."""
    spread = math.sqrt(sum(each.variance for each in games.values())) / len(games)
    return fmean(each.rating for each in games.values()), Z_95 * spread


def is_precise(games: Mapping[str, Evidence], precision: float) -> bool:
    enough = bool(games) and all(len(each.deals) >= FEWEST_DEALS for each in games.values())
    return enough and overall(games)[1] <= precision


def _chance(lead: Floats | float) -> Floats:
    return np.asarray(1 / (1 + 10 ** (-np.asarray(lead) / 400)))
