"""The uncertainty of the joint fit.

To first order an estimate's error is a linear function of the luck in each duel and of the true
deviations. This module carries their variances through that function (the sandwich of Liang and
Zeger, 1986). The sides' advantages are taken as known.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leaderboard.maths.comparisons import Floats, Ints, total
from leaderboard.maths.joint import Evidence, prior
from leaderboard.maths.likelihood import products

_PHANTOM_INFORMATION = 5.0
"""The information in 20 even duels. A game with less is taken to be as noisy as the model says."""


@dataclass(frozen=True)
class Noise:
    """The information and sampling error in one game's duels, for each pair of its players."""

    information: Floats
    """How much the row's player learns from the column's."""
    covariance: Floats
    """The covariance of the players' sampling errors."""


def noise(game: Evidence, terms: Floats, seat: Ints, trust: Floats) -> Noise:
    """Return the information and sampling error in a game's duels at the fitted terms.

    `seat` says which duels share a seat, and `trust` is the factor that trust contributes to each
    weight.
    """
    duels, count = game.duels, len(game.players)
    expected = game.expected(terms)
    known = duels.weight * expected * (1 - expected)
    information = products(duels.first[:1], duels.second[:1], known, count)
    shared = np.minimum(information * trust.T, information.T * trust)
    modelled = (information * trust).sum(axis=1)
    # Draws and large matches are less noisy than duels that somebody must win.
    seen = (total(seat, duels.weight * (duels.score - expected), 0) ** 2).sum()
    phantom = _PHANTOM_INFORMATION + count / 4  # Each fitted player uses up one degree of freedom.
    scale = (seen + phantom) / (modelled.sum() + _PHANTOM_INFORMATION)
    return Noise(information, min(1, scale) * (np.diag(modelled) - shared))


def deviation_variance(
    games: Sequence[Evidence], noises: Sequence[Noise], deviations: Sequence[Floats], among: Floats
) -> float:
    """Estimate the variance of players' deviations between games, by the method of moments.

    It is taken over the players for whom `among` is 1.
    """
    known = [each.information.sum(axis=1) + 1e-12 for each in noises]
    kept = [own / (own + game.stiffness) for game, own in zip(games, known, strict=True)]
    player = np.concatenate([game.players for game in games])
    unshrunk = np.concatenate(kept)
    say = unshrunk * np.concatenate([game.stiffness for game in games])
    free = (1 - say / total(player, say, 0)[player]) * unshrunk**2
    excess = np.concatenate(deviations) ** 2 - free / np.concatenate(known)
    return float(among[player] @ excess / (among[player] @ free + 1))


class Errors:
    """The covariance of the errors in any weighted mean of strengths over games."""

    def __init__(
        self, games: Sequence[Evidence], noises: Sequence[Noise], general: Floats, spread: Floats
    ) -> None:
        """Propagate each game's noise into the errors of the fit.

        `spread` is the variance of each player's true deviations.
        """
        self._spread, self._games = spread, []
        curve = np.diag(prior(general)[1])
        pulls = curve.copy()
        for game, each in zip(games, noises, strict=True):
            stiffness, true = game.stiffness, spread[game.players]
            own_curve = np.diag(each.information.sum(axis=1) + stiffness) - each.information
            inverse = np.linalg.inv(own_curve)
            following = inverse * stiffness
            held_back = np.eye(len(true)) - following
            luck = inverse @ each.covariance @ inverse.T
            # The covariances of the game's own error, and of its pull on the general strengths.
            own = luck + (following * true) @ following.T
            across = stiffness[:, None] * (luck - (held_back * true) @ following.T)
            pull = np.outer(stiffness, stiffness) * (luck + (held_back * true) @ held_back.T)
            block = np.ix_(game.players, game.players)
            curve[block] += stiffness[:, None] * held_back
            pulls[block] += pull
            self._games.append((game.players, held_back, own, across))
        self._inverse = np.linalg.inv(curve)
        self._general = self._inverse @ pulls @ self._inverse.T

    def covariance(self, shares: Sequence[float], all_squared: float) -> Floats:
        """Return the covariance of the players' mean strengths, with games weighted by `shares`.

        The weights sum to 1 once the games that nobody has played are included. `all_squared` is
        the sum of the squares of all the weights, those games' included.
        """
        following, direct = np.eye(len(self._spread)), np.diag(all_squared * self._spread)
        mixed = np.zeros_like(direct)
        for share, (players, held_back, own, across) in zip(shares, self._games, strict=True):
            if share:
                block = np.ix_(players, players)
                following[block] -= share * held_back
                direct[block] += share**2 * (own - np.diag(self._spread[players]))
                mixed[block] += share * across
        mixed = following @ self._inverse @ mixed
        return np.asarray(direct + mixed + mixed.T + following @ self._general @ following.T)
