"""The ranking's thresholds and the mean score, which the fit, the models and the pages share."""

import math

from leaderboard.maths.skill import Z_95

METHOD = 2
"""Raise it when the same results would give other standings. Those of 0.1.0 were method 1."""

PROVISIONAL_MATCHES = 10
LEAST_SUPPORT = 5
MATCHES_FOR_A_GAME = 5
"""With fewer matches than this, a game counts only in proportion towards a player's coverage."""
LEAST_GAMES = 2
SHARE_OF_GAMES = 1 / 3

FIRST_PROVISIONAL, UNLINKED = 3, 6
"""Sections 0 to 2 hold three groups' ranked players, 3 to 5 their provisional ones, 6 the rest."""


def mean_score(games: int, rewards: float, squared_rewards: float) -> tuple[float, float]:
    """A player's mean score in a solo game, and the margin of its 95% interval."""
    mean = rewards / games
    # One phantom deviation of 1, so that a few equal scores do not look certain.
    variance = (max(0, squared_rewards - rewards * mean) + 1) / games
    return mean, Z_95 * math.sqrt(variance / games)
