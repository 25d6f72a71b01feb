"""Groups for GRPO, in which each turn is a row of its own.

A turn's prompt is seldom the last one with more added, so a match cannot be one sequence of tokens.
"""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass

from arena_games.policies import Policy, Turn, checked
from arena_games.training.batches import Batch
from arena_games.training.trajectories import Move, Trajectory

Keep = Callable[[Turn], bool]
"""A function that returns whether a turn may be trained on."""

MOST_TRIES = 4
"""How many groups are played for each one wanted, before groups with no gradient are accepted."""


@dataclass(frozen=True)
class Row:
    move: Move
    reward: float
    """The reward that is compared within the row's group."""
    has_loss: bool
    """Whether the row is trained on.

    If not, its reward only counts towards the group's baseline.
    """


Group = list[Row]


class Groups:
    """Plays a batch's matches, and sorts the learner's moves into groups of one size.

    If the result has a weight, a group has one turn from each of several matches on the same deal
    and in the same seat, with those trajectories' rewards. If it has none, a move's reward is known
    at once, so a group is several replies to one turn, and the match goes on with the first.
    """

    def __init__(self, batch: Batch, size: int, *, seed: int = 0, keep: Keep | None = None) -> None:
        if not any(vars(batch.rewards).values()):
            raise ValueError("Every reward of the batch has the weight 0, so nothing is learned.")
        self._batch, self._size, self._seed = batch, size, seed
        self._keep = keep or (lambda _: True)
        self._rng, self._deals = random.Random(f"groups:{seed}"), itertools.count()
        self._turns: list[Turn] = []

    def draw(self, policy: Policy, count: int) -> tuple[list[Group], list[Move]]:
        """Return this many new groups, and every move that was made for them, chosen or not.

        Groups whose rewards differ are chosen first, since the others give no gradient.
        """
        play = self._of_matches if self._batch.rewards.result else self._of_replies
        groups, moves = list[Group](), list[Move]()
        while sum(map(_has_gradient, groups)) < count and len(groups) < MOST_TRIES * count:
            more_groups, more_moves = play(policy)
            groups += more_groups
            moves += more_moves
        self._rng.shuffle(groups)
        return sorted(groups, key=_has_gradient, reverse=True)[:count], moves

    def _of_replies(self, policy: Policy) -> tuple[list[Group], list[Move]]:
        turns = self._turns or self._batch.reset(self._seed)
        kept = [self._keep(turn) for turn in turns]
        counts = [self._size if is_kept else 1 for is_kept in kept]
        asked = [turn for turn, count in zip(turns, counts, strict=True) for _ in range(count)]
        replies = iter(checked(policy(asked), len(asked)))
        tried = [
            [self._batch.preview(place, reply) for reply in itertools.islice(replies, count)]
            for place, count in enumerate(counts)
        ]
        self._turns, _ = self._batch.step([moves[0].reply for moves in tried])
        groups = [
            [Row(move, move.reward, is_kept) for move in (moves if is_kept else moves * self._size)]
            for moves, is_kept in zip(tried, kept, strict=True)
        ]
        return groups, [move for moves in tried for move in moves]

    def _of_matches(self, policy: Policy) -> tuple[list[Group], list[Move]]:
        deals = itertools.islice(self._deals, max(1, self._batch.size // self._size))
        repeated = [deal for deal in deals for _ in range(self._size)]
        rivals: dict[tuple[int, int], list[Trajectory]] = {}
        for match in self._batch.play(policy, repeated, self._seed):
            for trajectory in match.trajectories:
                rivals.setdefault((match.seed, trajectory.seat), []).append(trajectory)
        groups = [group for each in rivals.values() for group in self._turn_by_turn(each)]
        return groups, [move for each in rivals.values() for own in each for move in own.moves]

    def _turn_by_turn(self, rivals: list[Trajectory]) -> list[Group]:
        """Return a group for each turn. A trajectory that has ended stays in, with no loss."""
        longest = max((each.moves for each in rivals), key=len)
        return [
            [
                Row(each.moves[number], each.reward, self._keep(each.moves[number].turn))
                if number < len(each.moves)
                else Row(filler, each.reward, has_loss=False)
                for each in rivals
            ]
            for number, filler in enumerate(longest)
        ]


def _has_gradient(group: Group) -> bool:
    return len({row.reward for row in group}) > 1 and any(row.has_loss for row in group)
