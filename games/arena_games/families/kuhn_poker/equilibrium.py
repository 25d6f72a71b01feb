"""The equilibrium of a whole match of Kuhn poker, which is won by any lead in chips.

How to play a hand depends on the lead and on the hands to come. So each hand is solved as a game
whose payoffs are the values of the next, by counterfactual regret minimization (CFR+). Every array
has a row for each lead, since solving them together is a hundred times as fast as one by one.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_ITERATIONS = 250
_BETTINGS = ("", "pb"), ("p", "b")
"""The betting histories at which the opener moves, and those at which the other seat does.

In a history, b puts a chip in, and p does not.
"""
_GAINS = (-2, -1, 1, 2)
_CHIP = 1e-6
"""The small value of a chip in itself, so that a decided match is still played sensibly."""
_RARELY = 1e-4
"""The least probability of any move, so that one which is never right still has a best answer."""
_QUEEN, _UNEXPECTED = 1, 0.01
_IS_HIGHER, _IS_DEALT = np.tri(3, k=-1, dtype=bool), 1 - np.eye(3)


class Hand:
    """The equilibrium of one hand, given what each gain in chips is worth to its opener."""

    def __init__(self, payoffs: Mapping[int, Floats]) -> None:
        self._won, self._lost = payoffs[1][:, None, None], payoffs[-1][:, None, None]
        self._checked = np.where(_IS_HIGHER, self._won, self._lost)
        self._called = np.where(_IS_HIGHER, payoffs[2][:, None, None], payoffs[-2][:, None, None])
        shape = len(payoffs[1]), 3
        self.chance = {betting: np.full(shape, 0.5) for own in _BETTINGS for betting in own}
        """For each betting history, the probability of putting a chip in, by lead and card."""
        regrets = {betting: np.zeros((2, *shape)) for betting in self.chance}
        played = {betting: np.zeros((2, *shape)) for betting in self.chance}
        for iteration in range(1, _ITERATIONS + 1):
            for betting in (*_BETTINGS[0][::-1], *_BETTINGS[1]):
                gain, chance = np.diff(self._totals(betting), axis=0)[0], self.chance[betting]
                regrets[betting] = np.maximum(0, regrets[betting] + [-chance, 1 - chance] * gain)
                chance = self.chance[betting] = _bet_probability(regrets[betting])
                reached = 1 - self.chance[""] + _RARELY if betting == "pb" else 1
                played[betting] += iteration**2 * reached * np.array([1 - chance, chance])
        self.chance = {betting: _bet_probability(each) for betting, each in played.items()}
        passing, betting_values = self.values("")
        self.value: Floats = (passing + self.chance[""] * (betting_values - passing)).mean(axis=1)
        """What the hand is worth to its opener before the deal, by lead."""

    def values(self, betting: str) -> Floats:
        """Return the mover's value of passing and of putting a chip in, by lead and card."""
        reached = self._reached(betting).sum(axis=2 if betting in _BETTINGS[0] else 1)
        values: Floats = self._totals(betting) / reached
        if betting.endswith("b"):
            # A bet that is never right says nothing of the bettor's card. Where a queen answers it
            # both ways, the belief that fits the equilibrium makes a call as good as a fold.
            is_mixed = self.chance[betting][:, _QUEEN].round(3) % 1 > 0
            is_open = is_mixed & (reached[:, _QUEEN] < _UNEXPECTED)
            values[1, is_open, _QUEEN] = values[0, is_open, _QUEEN]
        return values

    def _reached(self, betting: str) -> Floats:
        """Return how likely the mover's opponent is to bet like this, by lead and both cards."""
        bets = self.chance["p"][:, None, :] if betting == "pb" else self.chance[""][:, :, None]
        chance = 1 - bets if betting == "p" else bets if betting else np.ones_like(bets)
        reached: Floats = _IS_DEALT * np.maximum(chance, _RARELY)
        return reached

    def _totals(self, betting: str) -> Floats:
        """Return the mover's counterfactual values of passing and of putting a chip in."""
        reached, is_opener = self._reached(betting), betting in _BETTINGS[0]
        totals = np.array([reached * self._worth(betting + move) for move in "pb"])
        signed: Floats = totals.sum(axis=3) if is_opener else -totals.sum(axis=2)
        return signed

    def _worth(self, betting: str) -> Floats:
        """Return the opener's value after this betting, by lead, its card and the other's."""
        if betting not in self.chance:
            return {"pp": self._checked, "bp": self._won, "pbp": self._lost}.get(
                betting, self._called
            )
        chance = self.chance[betting]
        chance = chance[:, :, None] if betting in _BETTINGS[0] else chance[:, None, :]
        staked, passed = self._worth(betting + "b"), self._worth(betting + "p")
        worth: Floats = chance * staked + (1 - chance) * passed
        return worth


def _bet_probability(weights: Floats) -> Floats:
    total = weights.sum(axis=0)
    share: Floats = np.divide(weights[1], total, out=np.full_like(total, 0.5), where=total > 0)
    return share


def row_of(lead: int, hands: int) -> int:
    """Return the array row for the opener's lead in chips. All unassailable leads share one row."""
    safe = 2 * hands + 1
    return min(max(lead, -safe), safe) + safe


@cache
def solved(hands: int) -> Hand:
    """Return the equilibrium of a hand, when `hands` are left to play, counting this one."""
    leads = range(-2 * hands - 1, 2 * hands + 2)

    def worth(lead: int) -> float:
        if hands == 1:
            return (lead > 0) - (lead < 0)
        return -float(solved(hands - 1).value[row_of(-lead, hands - 1)])  # The other one opens.

    return Hand(
        {gain: np.array([worth(lead + gain) + _CHIP * gain for lead in leads]) for gain in _GAINS}
    )
