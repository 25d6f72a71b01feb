"""Advantages for each role, as in SPIRAL (Liu et al., 2025)."""

from arena_games.training.trajectories import Trajectory


class RoleBaselines:
    """A moving average of the reward for each role in each game and choice of options.

    In self-play the first mover may win most matches whatever it does. Against its own role's
    average, it is rewarded only for doing better than usual.
    """

    def __init__(self, decay: float = 0.95) -> None:
        if not 0 <= decay < 1:
            raise ValueError("decay must be at least 0, and below 1.")
        self.decay = decay
        self.averages: dict[tuple[str, str], float] = {}

    def advantage(self, trajectory: Trajectory) -> float:
        """Return by how much the trajectory beat its role's average, and then update that."""
        chosen = (f"{name}={value}" for name, value in sorted(trajectory.options.items()))
        role = " ".join([trajectory.game, *chosen]), trajectory.role
        before = self.averages.get(role, 0.0)
        self.averages[role] = self.decay * before + (1 - self.decay) * trajectory.reward
        return trajectory.reward - before
