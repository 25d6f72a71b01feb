"""One Bradley-Terry model over several games.

A player's strength in a game is its general strength plus a deviation that is shrunk to zero.
A duel may count more for one of its players than for the other (see `trust`). So there is no
likelihood to maximise, and we solve the likelihood's equations with those weights in them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leaderboard.maths.comparisons import Floats, Ints, Pairs, total
from leaderboard.maths.likelihood import chance, leads, products

PHANTOM_WINS = 0.5
"""The prior: this many wins and as many losses against an average player.

It keeps an unbeaten player's rating finite.
"""
WEAK_PULL = 0.001
"""A weak prior towards zero. Without it, a long chain of wins would give extreme ratings."""
SIDE_STIFFNESS = 0.25
MAX_STEPS = 100
LONGEST_STEP = 1.5
"""The cap on a Newton step, which overshoots where the curve is flat, as for the unbeaten."""
TOLERANCE = 1e-4
"""The fit stops at a step this small. The error that remains is about its square."""


@dataclass(frozen=True)
class Evidence:
    """One game's input to the fit. Its terms are players' strengths, then sides' advantages."""

    players: Ints
    """Each player's index in the whole fit."""
    sides: int
    duels: Pairs
    """The duels, as pairs of terms. Each affects only the strength of its `first` player."""
    weight_for_sides: Floats
    """Each duel's weight in fitting the advantages. Give 0 if it counts for one player only."""
    stiffness: Floats
    """One over the variance of each player's deviation."""
    handicap: Floats
    """What each duel's first player is known to lead by, besides its terms."""

    def expected(self, terms: Floats) -> Floats:
        return chance(leads(self.duels, terms) + self.handicap)


def prior(general: Floats) -> tuple[Floats, Floats]:
    """Return the prior's gradient and information for each general strength."""
    ahead = chance(general)
    pull = PHANTOM_WINS * (1 - 2 * ahead) - WEAK_PULL * general
    return pull, 2 * PHANTOM_WINS * ahead * (1 - ahead) + WEAK_PULL


def solve(games: Sequence[Evidence], players: int) -> tuple[Floats, list[Floats]]:
    """Fit the model, and return the general strengths and each game's terms.

    Games are tied only through the general strengths. So each Newton step inverts one small matrix
    for each game, and solves one system of the players' size.
    """
    terms = [_first_guess(game) for game in games]
    general, played = np.zeros(players), np.zeros(players)
    for game, own in zip(games, terms, strict=True):
        general[game.players] += own[: len(game.players)]
        played[game.players] += 1
    general /= played.clip(1)
    for _ in range(MAX_STEPS):
        slope, known = prior(general)
        curve, responses = np.diag(known), []
        for game, own in zip(games, terms, strict=True):
            count, stiffness = len(game.players), game.stiffness
            deviation = own[:count] - general[game.players]
            alone, following = _response(game, own, deviation)
            slope[game.players] += stiffness * (deviation + alone[:count])
            held_back = np.eye(count) - following[:count]
            curve[np.ix_(game.players, game.players)] += stiffness[:, None] * held_back
            responses.append((alone, following, game.players))
        shift = np.linalg.solve(curve, slope)
        steps = [shift, *(alone + following @ shift[at] for alone, following, at in responses)]
        longest = max(np.abs(step).max(initial=0) for step in steps)
        for values, step in zip([general, *terms], steps, strict=True):
            values += step * (LONGEST_STEP / max(longest, LONGEST_STEP))
        if longest < TOLERANCE:
            break
    return general, terms


def _first_guess(game: Evidence) -> Floats:
    """Return terms that put each player at the levels that it has beaten, or else at zero.

    From zero, the short steps would be used up on the way to the highest levels.
    """
    player, size = game.duels.first[0], len(game.players) + game.sides
    won = game.duels.weight * game.duels.score * (game.handicap < 0)
    beaten = total(player, -won * game.handicap, size)
    return np.asarray(beaten / total(player, won, size).clip(1e-9))


def _response(game: Evidence, terms: Floats, deviation: Floats) -> tuple[Floats, Floats]:
    """Return a game's Newton step at fixed general strengths, and its derivative by them."""
    duels, size, count = game.duels, len(terms), len(game.players)
    expected = game.expected(terms)
    surprise, known = duels.score - expected, expected * (1 - expected)
    stiffness = np.append(game.stiffness, np.full(game.sides, SIDE_STIFFNESS))
    slope, curve = -stiffness * np.append(deviation, terms[count:]), np.diag(stiffness)
    half = game.weight_for_sides / 2  # Each match appears twice, once for each player.
    for moved, weight in zip(
        [*duels.first, duels.second[1]], [duels.weight, half, -half], strict=True
    ):
        slope += total(moved, weight * surprise, size)
        curve += products(moved[None], duels.first, weight * known, size)
        curve -= products(moved[None], duels.second, weight * known, size)
    inverse = np.linalg.inv(curve)
    return inverse @ slope, inverse[:, :count] * game.stiffness


def follow(
    cell: Ints, lead: Floats, score: Floats, weight: Floats, stiffness: Floats
) -> tuple[Floats, Floats, Floats]:
    """Fit the same model to players who move nobody else, so that each can be solved alone.

    `stiffness` has a row for each player and a column for each game, and `cell` is each duel's flat
    index in it. `lead` is what the player's lead would be at strength zero. Returns the general
    strengths, the strengths in each game, and the variances of the general strengths.
    """
    general, strength = np.zeros(len(stiffness)), np.zeros(stiffness.shape)

    def summed(amounts: Floats) -> Floats:
        return total(cell, weight * amounts, strength.size).reshape(strength.shape)

    for _ in range(MAX_STEPS):
        expected = chance(strength.take(cell) + lead)
        known, pull = summed(expected * (1 - expected)), stiffness * (strength - general[:, None])
        alone = (summed(score - expected) - pull) / (known + stiffness)
        following = stiffness / (known + stiffness)
        slope, curve = prior(general)
        curve += (known * following).sum(axis=1)
        shift = (slope + (pull + stiffness * alone).sum(axis=1)) / curve
        step = alone + following * shift[:, None]
        longest = np.abs(np.c_[shift, step]).max(axis=1)
        scale = LONGEST_STEP / np.maximum(longest, LONGEST_STEP)
        general, strength = general + scale * shift, strength + scale[:, None] * step
        if (longest < TOLERANCE).all():
            break
    return general, strength, 1 / curve
