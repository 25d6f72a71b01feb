"""One training match: what the learner did in each of its seats, and what that earned."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from arena_games import engines
from arena_games.environment import Environment
from arena_games.options import Values
from arena_games.policies import Turn, turn_in


@dataclass(frozen=True, kw_only=True)
class Rewards:
    """The weight of each part of a reward."""

    result: float = 1.0
    """The weight of the game's own reward, which comes with a seat's last move."""
    invalid: float = 0.0
    """The penalty for each invalid move."""
    regret: float = 0.0
    """The weight of each move's regret, which is subtracted.

    An invalid move counts as the worst legal one.
    """

    def __post_init__(self) -> None:
        for name, weight in vars(self).items():
            if not (isinstance(weight, int | float) and 0 <= weight < math.inf):
                raise ValueError(
                    f"The weight of {name} must be a number from 0 up, not {weight!r}."
                )

    @classmethod
    def of(cls, weights: Mapping[str, float] | None, games: Iterable[Environment]) -> Self:
        """Return the weights that a trainer gave for these games, or raise `ValueError`."""
        if unknown := sorted({*(weights or ())} - vars(cls()).keys()):
            raise ValueError(f"rewards takes result, invalid and regret, not {unknown[0]!r}.")
        rewards = cls(**weights or {})
        if rewards.regret and not any(engines.grader_of(env.game) for env in games):
            raise ValueError("None of these games is graded, so regret cannot be a reward.")
        return rewards


@dataclass
class Move:
    turn: Turn
    reply: str
    action: str
    invalid: str | None
    regret: float | None
    """The move's regret, or None unless regret has a weight and the move is graded."""
    reward: float


@dataclass
class Trajectory:
    """The moves of one seat that the learner played."""

    game: str
    seat: int
    role: str
    moves: list[Move] = field(default_factory=list)
    reward: float = 0.0
    """The total reward of the moves. It includes the result even if the seat never had a turn."""
    options: Values = field(default_factory=dict)
    """The game's options that differ from those of the catalog's variant."""


@dataclass(frozen=True)
class Ended:
    game: str
    seed: int
    opponent: object
    """The opponent from the pool that took the other seats, or None in self-play."""
    rewards: dict[int, float]
    """The game's own reward for every seat."""
    reason: str
    trajectories: list[Trajectory]


class TrainingMatch:
    """A match that has been dealt, in which the learner's replies are recorded and rewarded."""

    def __init__(
        self, env: Environment, own: Collection[int], rewards: Rewards, opponent: object = None
    ) -> None:
        self.env, self.opponent, self._rewards = env, opponent, rewards
        roles = env.roles
        self._own = {
            seat: Trajectory(env.game.id, seat, roles[seat], options=env.game.chosen)
            for seat in sorted(own)
        }
        self._turn: Turn | None = None
        self._grades: dict[str, float] | None = None

    @property
    def awaits_the_learner(self) -> bool:
        return not self.env.done and self.env.seat in self._own

    @property
    def turn(self) -> Turn:
        self._turn = self._turn or turn_in(self.env)
        return self._turn

    def answer(self, reply: str) -> Move:
        move = self._play(self.env, reply)
        trajectory, self._turn, self._grades = self._own[move.turn.seat], None, None
        trajectory.moves.append(move)
        trajectory.reward += move.reward
        return move

    def preview(self, reply: str) -> Move:
        """Return the move that a reply would be, and leave the match as it is."""
        return self._play(self.env.clone(), reply)

    def close(self) -> Ended:
        """Add the result to each trajectory. Call this once, when the match is over."""
        rewards, facts = self.env.close()
        assert rewards is not None
        for seat, trajectory in self._own.items():
            result = self._rewards.result * rewards[seat]
            trajectory.reward += result
            for last in trajectory.moves[-1:]:
                last.reward += result
        game, trajectories = self.env.game.id, list(self._own.values())
        return Ended(game, self.env.seed, self.opponent, rewards, facts[0]["reason"], trajectories)

    def _play(self, env: Environment, reply: str) -> Move:
        turn, weights = self.turn, self._rewards
        if self._grades is None:
            self._grades = (self.env.grades() if weights.regret else None) or {}
        _, info = env.step(reply)
        worst = max(self._grades.values(), default=None)
        regret = worst if info["invalid"] else self._grades.get(info["action"])
        reward = 0.0 - weights.invalid * bool(info["invalid"]) - weights.regret * (regret or 0)
        return Move(turn, reply, info["action"], info["invalid"], regret, reward)
