"""The ranking's thresholds and the mean score, which the fit, the models and the pages share."""

import math

from arena_games.yardstick.rating import Z_95

METHOD_CHANGES = {
    2: "Method 2 fits all games together, measures from House Random Bot instead of the average "
    "player, counts a result only as far as the opponent has been measured, and no longer scores "
    "an unplayed game as nothing.",
}
"""What each method changed. Add one when the same results would give other standings."""
METHOD = max(METHOD_CHANGES)

PROVISIONAL_MATCHES = 10
LEAST_SUPPORT = 5
MATCHES_FOR_A_GAME = 5
"""With fewer matches than this, a game counts only in proportion towards a player's coverage."""
LEAST_GAMES = 2
SHARE_OF_GAMES = 1 / 3

FIRST_PROVISIONAL, UNLINKED = 3, 6
"""Sections 0 to 2 hold three groups' ranked players, 3 to 5 their provisional ones, 6 the rest."""


def how_the_method_differs(method: int) -> str:
    """Say how today's ranking method differs from the one that a file was made with."""
    if method > METHOD:
        return f"This Arena has only method {METHOD}. Upgrade it to work method {method} out."
    return " ".join(change for number, change in METHOD_CHANGES.items() if number > method)


def mean_score(games: int, rewards: float, squared_rewards: float) -> tuple[float, float]:
    """Return a player's mean score in a solo game, and the margin of its 95% interval."""
    mean = rewards / games
    # One phantom deviation of 1, so that a few equal scores do not look certain.
    variance = (max(0, squared_rewards - rewards * mean) + 1) / games
    return mean, Z_95 * math.sqrt(variance / games)
