"""The Bradley-Terry likelihood: its maximum, and the variance of that estimate.

A term is a player's rating or a side's advantage. A seat's strength is the sum of its terms.
"""

import numpy as np

from leaderboard.maths.comparisons import Bools, Floats, Ints, Pairs, total

MAX_STEPS = 200
TOLERANCE = 1e-8
# Newton's method overshoots where the likelihood is flat, as it is near an unbeaten player.
LONGEST_STEP = 3.0
# The information in ten even duels. With less, residuals say nothing about the variance.
SCANT_INFORMATION = 2.5


def chance(lead: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(lead / 2)


def leads(pairs: Pairs, terms: Floats) -> Floats:
    return np.asarray(terms[pairs.first].sum(axis=0) - terms[pairs.second].sum(axis=0))


def products(left: Ints, right: Ints, weight: Floats, size: int) -> Floats:
    """Return the weighted sum of outer products of vectors that are 1 at the given terms."""
    cells = left[:, None] * size + right[None, :]
    weights = np.broadcast_to(weight, cells.shape)
    return total(cells.ravel(), weights.ravel(), size * size).reshape(size, size)


def contrasts(pairs: Pairs, weight: Floats, size: int) -> Floats:
    """Return X'WX, where a row of X is 1 at the first seat's terms and -1 at the second's."""
    across = products(pairs.first, pairs.second, weight, size)
    result = products(pairs.first, pairs.first, weight, size)
    result += products(pairs.second, pairs.second, weight, size)
    result -= across
    result -= across.T
    return result


def prior_information(terms: Floats, prior: Floats) -> Floats:
    return 2 * prior * chance(terms) * chance(-terms)


def information(pairs: Pairs, terms: Floats, prior: Floats) -> Floats:
    expected = chance(leads(pairs, terms))
    result = contrasts(pairs, pairs.weight * expected * (1 - expected), len(terms))
    result[np.diag_indices(len(terms))] += prior_information(terms, prior)
    # Terms without a prior can all shift together. This holds their sum at zero.
    result[np.ix_(prior == 0, prior == 0)] += 1
    return result


def loss(pairs: Pairs, terms: Floats, prior: Floats) -> float:
    lead = leads(pairs, terms)
    played = pairs.weight * (np.logaddexp(0, lead) - pairs.score * lead)
    return float(played.sum() + (prior * (2 * np.logaddexp(0, terms) - terms)).sum())


def maximise(pairs: Pairs, prior: Floats) -> Floats:
    """Return the most likely terms, found by Newton's method with step halving.

    `prior` is each term's number of phantom wins, and of phantom losses.
    """
    size = len(prior)
    terms = np.zeros(size)
    current = loss(pairs, terms, prior)
    for _ in range(MAX_STEPS):
        surprise = pairs.weight * (pairs.score - chance(leads(pairs, terms)))
        slope = prior * (1 - 2 * chance(terms))
        for first, second in zip(pairs.first, pairs.second, strict=True):
            slope += total(first, surprise, size) - total(second, surprise, size)
        step = np.linalg.solve(information(pairs, terms, prior), slope).astype(np.float64)
        if (step * slope).sum() < TOLERANCE**2 * (1 + current):
            return terms + step
        step *= min(1, LONGEST_STEP / np.abs(step).max())
        while (trial := loss(pairs, terms + step, prior)) > current * (1 + 1e-12):
            step /= 2
        terms, current = terms + step, trial
    raise ArithmeticError("The ratings did not settle. Use a larger prior.")


def variances(
    pairs: Pairs, terms: Floats, prior: Floats, scatter: Floats, main: Bools, zero: Bools
) -> Floats:
    """Return the variance of each term's estimate.

    For terms in `main`, it is the variance of the distance from the mean of those in `zero`.

    `scatter` sums the outer products of each match's gradient, which makes this the sandwich of
    Liang and Zeger (1986), "Longitudinal data analysis using generalized linear models". That
    collapses in small samples, so it leans on the model's own variance, after Morel, Bokossa and
    Neerchal (2003), "Small sample correction for the variance of GEE estimators". The model's share
    falls as the information grows, not as the number of matches does: fifty wins and no loss still
    say little.
    """
    inverse = np.linalg.inv(information(pairs, terms, prior)).astype(np.float64)
    if main.any():
        inverse[main] -= inverse[zero].mean(axis=0)
    model = inverse.diagonal() - main * inverse[:, zero].sum(axis=1) / max(1, zero.sum())
    scatter = scatter + np.diag(prior_information(terms, prior))
    sandwich = ((inverse @ scatter) * inverse).sum(axis=1)
    share = np.minimum(1, SCANT_INFORMATION * model)
    return np.asarray(sandwich + share * np.maximum(0, model - sandwich)).clip(0)


def maximise_each(pairs: Pairs, terms: Floats, prior: Floats) -> Floats:
    """Return each first player's most likely rating, with every other term held fixed."""
    player, size = pairs.first[0], len(terms)
    offset = leads(pairs, terms) - terms[player]
    moving = np.bincount(player, minlength=size) > 0
    own, below, above = terms, terms - 50, terms + 50
    for _ in range(MAX_STEPS):
        expected = chance(own[player] + offset)
        slope = total(player, pairs.weight * (pairs.score - expected), size)
        slope += prior * (1 - 2 * chance(own))
        curve = total(player, pairs.weight * expected * (1 - expected), size)
        step = moving * slope / (curve + prior_information(own, prior) + 1e-12)
        below, above = np.where(step > 0, own, below), np.where(step < 0, own, above)
        settled = np.abs(step) < TOLERANCE
        bracketed = (below < own + step) & (own + step < above)
        own = np.where(settled | bracketed, own + step, (below + above) / 2)
        if settled.all():
            break
    return own
