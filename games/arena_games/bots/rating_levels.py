"""Measuring the ratings of a game's levels, from matches between them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena_games import bots, engines
from arena_games.bots import ratings, sparring
from arena_games.game import Game
from arena_games.yardstick.rating import ELO, Floats

DEALS = 20
"""The default number of deals for each pair of levels that meet."""
_MIXED_PAIRS = ((2, 0), (3, 1), (4, 2), (5, 3), (5, 0))

Results = Mapping[tuple[int, int], Sequence[float]]
"""A mapping from a pair of level numbers to the first level's points in each deal."""


def measure(game: Game, deals: int = DEALS, first_seed: int = 0) -> dict[str, Any]:
    """Play the game's levels against each other, and return the ratings to store.

    A level that already has a rating keeps it. Each of an engine's levels meets the two below it,
    and the nearer one in twice as many deals.
    """
    names, before = bots.levels(game), ratings.measured(game.id)
    known: dict[str, float] = before.get("ratings", {})
    pairs = {} if known else dict.fromkeys(_MIXED_PAIRS, deals)
    for high in range(max(len(known), len(bots.MIXED_LEVELS)), len(names)):
        pairs |= {(high, high - 1): deals, (high, high - 2): max(1, deals // 2)}
    results = {
        (high, low): [
            sparring.score(game, names[high], names[low], start + 2 * deal)
            for start in [first_seed + (100 * high + low) * 10**6]
            for deal in range(count)
        ]
        for (high, low), count in pairs.items()
    }
    fitted, errors = fit(results, [*known.values()], len(names))
    engine = engines.engine_of(game)
    new = range(len(known), len(names))
    return {
        "ratings": known | {names[number]: round(fitted[number]) for number in new},
        "errors": before.get("errors", {}) | {names[n]: round(errors[n]) for n in new},
    } | ({"engine": version} if engine and (version := engine.version()) else {})


def fit(results: Results, known: Sequence[float], count: int) -> tuple[list[float], list[float]]:
    """Return each level's rating and its standard error, given the `known` ratings of the lowest.

    The mixed levels lie on a smooth, rising curve in the reference bot's share of their moves, so
    all their matches inform all their ratings.
    """
    shares = np.array([] if known else list(bots.MIXED_LEVELS.values()))
    curves = [1 - (1 - shares) ** 3, shares, shares**3]
    first_free = len(known) or len(shares)
    fixed = np.array([*known, *[0] * (count - len(known))]) / ELO
    while True:
        terms = np.zeros((count, len(curves) + count - first_free))
        for column, curve in enumerate(curves):
            terms[: len(shares), column] = curve
        terms[first_free:, len(curves) :] = np.eye(count - first_free)
        weights, covariance = _regress(results, terms, fixed)
        if min(weights[: len(curves)], default=0) >= 0:
            break
        del curves[int(weights[: len(curves)].argmin())]
    errors = np.sqrt(np.maximum(0, np.diag(terms @ covariance @ terms.T)))
    return (ELO * (fixed + terms @ weights)).tolist(), (ELO * errors).tolist()


def _regress(results: Results, terms: Floats, fixed: Floats) -> tuple[Floats, Floats]:
    """Return the weights of the terms that best explain the results, and their covariance.

    Each pair is given one drawn deal, or a clean sweep would put it infinitely far apart.
    """
    high, low = (np.array([pair[side] for pair in results], dtype=int) for side in (0, 1))
    deals = np.array([len(points) + 1 for points in results.values()])
    won = np.array([sum(points) + 0.5 for points in results.values()])
    scatter = np.array([np.var([*points, 0, 1]) for points in results.values()])
    design, weights = terms[high] - terms[low], np.zeros(terms.shape[1])
    for _ in range(200):  # Newton's method, damped because the first steps may overshoot.
        chances = 1 / (1 + np.exp(-(design @ weights + fixed[high] - fixed[low])))
        inverse = np.linalg.pinv(design.T * deals * chances * (1 - chances) @ design)
        step = inverse @ design.T @ (won - deals * chances)
        weights += step / np.abs(step).max(initial=1)
    return weights, inverse @ (design.T * deals * scatter @ design) @ inverse
