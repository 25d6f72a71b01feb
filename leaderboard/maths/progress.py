"""A player's rating over time in one game: what its matches until each moment say of it.

Every opponent is held at the rating that it has in the whole fit, so a line ends at the player's
own rating and costs no further fit.
"""

import numpy as np

from leaderboard.maths import joint
from leaderboard.maths.comparisons import Floats, Ints, total
from leaderboard.maths.likelihood import chance
from leaderboard.maths.strengths import Strengths

_STEP = 0.1
"""Strengths are rounded to this many log-odds, so that duels can be summed in a few bins."""
_REACH = 8.0
"""How far beyond the opponents' strengths a player's is searched for, in log-odds."""


class Progress:
    def __init__(self, fit: Strengths) -> None:
        """Index the duels of `fit`, which must be the fit of a single game."""
        (duels,), (advantage,) = fit.duels, fit.advantages
        self._strength = fit.by_game[:, 0]
        duels = duels.where(duels.weight > 0)
        sides = advantage[duels.side] - advantage[duels.opponents_side]
        self._to_beat = self._strength[duels.opponent] - sides - duels.handicap
        self._duels, self._order = duels, np.argsort(duels.player, stable=True)
        players = np.arange(len(self._strength) + 1)
        self._starts = np.searchsorted(duels.player[self._order], players)

    def changes(self, player: int, seats: Ints) -> Floats:
        """Return the player's strength after each of these seats, less that after the last."""
        own = self._order[self._starts[player] : self._starts[player + 1]]
        own = own[self._duels.seat[own] <= seats[-1]]
        if not len(own):
            return np.zeros(len(seats))
        point, weight = np.searchsorted(seats, self._duels.seat[own]), self._duels.weight[own]
        steps, column = np.unique(np.round(self._to_beat[own] / _STEP), return_inverse=True)
        rivals = steps * _STEP
        met = total(point * len(rivals) + column, weight, len(seats) * len(rivals))
        scored = total(point, weight * self._duels.score[own], len(seats)).cumsum()
        grid = np.arange(min(0, rivals[0]) - _REACH, max(0, rivals[-1]) + _REACH, 2 * _STEP)
        expected = met.reshape(len(seats), -1).cumsum(axis=0) @ chance(grid - rivals[:, None])
        excess = expected - scored[:, None] - joint.prior(grid)[0]
        # The excess rises along the grid, and the strength is where it crosses zero.
        rows, above = np.arange(len(seats)), (excess < 0).sum(axis=1).clip(1, len(grid) - 1)
        low, high = excess[rows, above - 1], excess[rows, above]
        strength = grid[above] - 2 * _STEP * (high / (high - low)).clip(0, 1)
        return np.asarray(strength - strength[-1])
