"""Bayesian beliefs about the buttons' payout rates, given the presses so far.

The best button pays half the gap above one half. Each other rate is drawn evenly from a tenth to
half the gap below one half.
"""

from functools import cache
from typing import Any

_LOWEST_RATE = 0.1
_RATES_COMPARED = 100


def best_rate(gap: float) -> float:
    return 0.5 + gap / 2


@cache
def likelihoods(gap: float, paid: int, presses: int) -> dict[float, float]:
    """Return the chance of these results for each of many rates of a button that is not best."""
    step = (0.5 - gap / 2 - _LOWEST_RATE) / _RATES_COMPARED
    rates = (_LOWEST_RATE + (at + 0.5) * step for at in range(_RATES_COMPARED))
    return {rate: _likelihood(rate, paid, presses) for rate in rates}


def results(env: Any) -> dict[str, tuple[int, int]]:
    """Return how often each button has paid, and how often it has been pressed."""
    history = env.state.game_state["history"]
    return {button: (round(sum(paid)), len(paid)) for button, paid in history.items()}


def chances_of_being_best(env: Any) -> dict[str, float]:
    odds = {
        button: _likelihood(best_rate(env.p_gap), *seen)
        / sum(likelihoods(env.p_gap, *seen).values())
        for button, seen in results(env).items()
    }
    return {button: own / sum(odds.values()) for button, own in odds.items()}


def _likelihood(rate: float, paid: int, presses: int) -> float:
    return rate**paid * (1 - rate) ** (presses - paid)
