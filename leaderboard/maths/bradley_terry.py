"""Ratings from a whole history at once, so that the order of matches does not matter.

Bradley and Terry (1952), "Rank analysis of incomplete block designs". Sides are the home
advantage of Agresti (2002), "Categorical Data Analysis", 10.6. Larger matches are broken into
pairs as in Azari Soufiani, Parkes and Xia (2014), "Computing parametric ranking models via
rank-breaking".
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from arena_games.yardstick.rating import Z_95
from leaderboard.maths import likelihood
from leaderboard.maths.comparisons import (
    Bools,
    Floats,
    Ints,
    Pairs,
    main_group,
    runaways,
    seats_together,
    total,
)

PRIOR = 0.5
# Keeps a side that always wins finite, yet leaves plain estimates alone to three decimals.
LEAST_SIDE_PRIOR = 0.01


@dataclass(frozen=True)
class Fit:
    """Fitted ratings and intervals, in log-odds. Only connected players can be compared."""

    rating: Floats
    low: Floats
    high: Floats
    connected: Bools
    advantage: Floats


class NoFiniteRating(ValueError):
    """Raised if there is no prior, and `players` never lost to the others, or never beat them."""

    def __init__(self, players: list[int]) -> None:
        super().__init__(f"Players {players} never lost to the rest or never won: use a prior.")
        self.players = players


def fit_pairs(
    first: ArrayLike,
    second: ArrayLike,
    score: ArrayLike,
    weight: ArrayLike,
    players: int,
    prior: float = PRIOR,
    origin: int | None = None,
) -> Fit:
    """Fit Bradley-Terry ratings to duels.

    Each entry is `weight` separate duels in which `first` scored `score`: 1, 0.5 or 0. Ratings and
    their intervals are measured from `origin`, a connected player, or else the mean.
    """
    one, other = np.asarray(first, np.int64), np.asarray(second, np.int64)
    scores = np.asarray(score, np.float64)
    weights = np.broadcast_to(np.asarray(weight, np.float64), scores.shape)
    pairs = Pairs(one[None], other[None], scores, weights).where((one != other) & (weights > 0))
    cells = pairs.merged(max(1, players))
    main, priors = _anchor(cells, players, players, prior)
    terms = likelihood.maximise(cells, priors)
    miss = pairs.score - likelihood.chance(likelihood.leads(pairs, terms))
    scatter = likelihood.contrasts(pairs, pairs.weight * miss**2, players)
    zero = main if origin is None else np.arange(players) == origin
    margin = Z_95 * np.sqrt(likelihood.variances(cells, terms, priors, scatter, main, zero))
    rating = terms - main * _mean(terms, zero)
    return Fit(rating, rating - margin, rating + margin, main, np.zeros(0))


def fit_seats(
    match: ArrayLike,
    player: ArrayLike,
    team: ArrayLike,
    rank: ArrayLike,
    side: ArrayLike,
    counted: ArrayLike,
    players: int,
    prior: float = PRIOR,
    origin: int | None = None,
) -> Fit:
    """Fit Bradley-Terry ratings and side advantages to matches with any number of seats.

    The arrays have one entry for each seat, in any order. A lower rank is better; side -1 is none.

    A pair with one counted seat moves that seat's player and nobody else, not even through the
    mean: zero is the main group's mean, or `origin` if that is in the main group, before such pairs
    are applied.
    """
    order = np.argsort(np.asarray(match, np.int64), kind="stable")
    matches, who, teams, sides = (
        np.asarray(column, np.int64)[order] for column in (match, player, team, side)
    )
    ranks, counts = np.asarray(rank, np.float64)[order], np.asarray(counted, bool)[order]
    side_count = int(sides.max(initial=-1)) + 1
    seats, size = _seat_terms(who, sides, players, side_count)
    a, b = seats_together(matches)
    pairs, rivals = _compare(a, b, seats, teams, ranks)
    mutual = rivals & counts[a] & counts[b]
    two_sided = pairs.where(mutual)
    cells = two_sided.merged(max(1, size))
    main, priors = _anchor(cells, players, size, prior)
    terms = likelihood.maximise(cells, priors)

    miss = _misses(two_sided, terms)
    gradient = total(a[mutual], miss, len(who)) - total(b[mutual], miss, len(who))
    across = likelihood.products(seats[:, a], seats[:, b], gradient[a] * gradient[b], size)
    scatter = across + across.T + likelihood.products(seats, seats, gradient**2, size)
    zero = np.arange(size) == origin if origin is not None and main[origin] else main
    variance = likelihood.variances(cells, terms, priors, scatter, main, zero)
    centre, connected = _mean(terms, zero), main.copy()

    only_a, only_b = rivals & counts[a] & ~counts[b], rivals & counts[b] & ~counts[a]
    if only_a.any() or only_b.any():
        one_sided = pairs.where(only_a).joined(pairs.where(only_b).flipped())
        within = np.hstack([matches[a[only_a]], matches[b[only_b]]])
        terms, variance = _apply_one_sided(cells, one_sided, within, terms, variance, priors)
        connected[one_sided.first[0][main[one_sided.second[0]]]] = True

    rating = (terms - connected * centre)[:players]
    margin = Z_95 * np.sqrt(variance[:players])
    advantage = terms[players : players + side_count]
    taken = np.bincount(sides + 1, minlength=1)[1:] > 0
    advantage = taken * (advantage - _mean(advantage, taken))
    return Fit(rating, rating - margin, rating + margin, connected[:players], advantage)


def rank_ranges(low: ArrayLike, high: ArrayLike) -> tuple[Ints, Ints]:
    """Return the best and worst place, from 1, that each interval allows."""
    lows, highs = np.asarray(low, np.float64), np.asarray(high, np.float64)
    surely_ahead = len(lows) - np.searchsorted(np.sort(lows), highs, side="right")
    surely_behind = np.searchsorted(np.sort(highs), lows, side="left")
    return 1 + surely_ahead, len(lows) - surely_behind


def _seat_terms(player: Ints, side: Ints, players: int, sides: int) -> tuple[Ints, int]:
    """Return the indexes of each seat's terms, and the number of terms.

    Terms run through the players, then the sides, then one for having no side.
    """
    if not sides:
        return player[None], players
    return np.array([player, players + np.where(side < 0, sides, side)]), players + sides + 1


def _compare(a: Ints, b: Ints, seats: Ints, team: Ints, rank: Floats) -> tuple[Pairs, Bools]:
    """Return the weighted pairs of seats, and which are rivals.

    A seat's weights sum to at most 1.
    """
    opposed = team[a] != team[b]
    opponents = np.bincount(np.hstack([a[opposed], b[opposed]]), minlength=len(team)).clip(1)
    weight = 1 / np.maximum(opponents[a], opponents[b])
    score = 0.5 + 0.5 * np.sign(rank[b] - rank[a])
    pairs = Pairs(seats.take(a, axis=1), seats.take(b, axis=1), score, weight)
    return pairs, opposed & (pairs.first[0] != pairs.second[0])


def _anchor(cells: Pairs, players: int, size: int, prior: float) -> tuple[Bools, Floats]:
    """Return the main group and each term's prior.

    Outside that group, only a prior sets the level of the ratings.
    """
    if not (math.isfinite(prior) and prior >= 0):
        raise ValueError("The prior must be a number, 0 or more.")
    main = main_group(cells, size)
    if not prior and (unbounded := runaways(cells, main)).any():
        raise NoFiniteRating(np.flatnonzero(unbounded).tolist())
    priors = np.where(main, float(prior), prior or PRIOR)
    priors[players:] = max(prior, LEAST_SIDE_PRIOR)
    return main, priors


def _apply_one_sided(
    cells: Pairs, one_sided: Pairs, match: Ints, terms: Floats, variance: Floats, priors: Floats
) -> tuple[Floats, Floats]:
    """Return the terms and variances after adding the pairs that count for one player only.

    To first order, a new rating is a mean of the old one and of what the one-sided pairs say,
    weighted by information. Its variance is that mean's, plus the uncertainty of the opponents'
    ratings.
    """
    size, player = len(terms), one_sided.first[0]
    moving = np.bincount(player, minlength=size) > 0
    old = cells.joined(cells.flipped())
    old = old.where(moving[old.first[0]])
    solved = likelihood.maximise_each(old.joined(one_sided.merged(size)), terms, priors)

    def expected(pairs: Pairs) -> Floats:
        return likelihood.chance(likelihood.leads(pairs, terms) + (solved - terms)[pairs.first[0]])

    before, now = expected(old), expected(one_sided)
    known = total(old.first[0], old.weight * before * (1 - before), size)
    known += likelihood.prior_information(solved, priors)
    each = one_sided.weight * now * (1 - now)
    added = total(player, each, size)
    doubt = total(player, each * np.sqrt(variance[one_sided.second[0]]), size) ** 2
    units, unit = np.unique(
        np.unique(match, return_inverse=True)[1] * size + player, return_inverse=True
    )
    misses = total(unit, one_sided.weight * (one_sided.score - now), len(units))
    noise = np.maximum(added, total(units % size, misses**2, size))
    combined = (known**2 * variance + noise + doubt) / np.where(moving, known + added, 1) ** 2
    return solved, np.where(moving, combined, variance)


def _misses(pairs: Pairs, terms: Floats) -> Floats:
    return pairs.weight * (pairs.score - likelihood.chance(likelihood.leads(pairs, terms)))


def _mean(values: Floats, among: Bools) -> float:
    return float(values[among].mean()) if among.any() else 0.0
