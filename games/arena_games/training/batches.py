"""Many matches at once: one list of prompts out, and one list of replies in."""

import copy
import itertools
import random
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arena_games import seeds
from arena_games.bots import lineups
from arena_games.policies import Policy, Turn, checked, turn_in
from arena_games.training.mixes import Games, environments_for
from arena_games.training.trajectories import Ended, Move, Rewards, TrainingMatch

MOST_MATCHES = 100_000

Opponent = str | Policy | None
"""An opponent: a bot's name, a policy, or None for self-play."""


class Batch:
    """Many training matches that are stepped together.

    It deals only training seeds. One thread may use it at a time.
    """

    def __init__(
        self,
        games: Games,
        size: int = 64,
        *,
        opponent: Opponent | Sequence[Opponent] = None,
        rewards: Mapping[str, float] | None = None,
        **options: Any,
    ) -> None:
        """Create a batch of `size` matches of these games.

        If `opponent` is a list, each match draws one from it. `options` are those of `make`.
        """
        if not (isinstance(size, int) and 1 <= size <= MOST_MATCHES):
            raise ValueError(f"size must be from 1 to {MOST_MATCHES:,}, not {size!r}.")
        if "seat" in options:
            raise ValueError("A batch draws the learner's seat for each match, so give no seat.")
        self._games = environments_for(games, options)
        self.size, self.rewards = size, Rewards.of(rewards, self._games)
        is_pool = isinstance(opponent, Sequence) and not isinstance(opponent, str)
        self._pool: list[Any] = list(opponent) if is_pool else [opponent]  # type: ignore[arg-type]
        self._check_opponents()
        self._matches: list[TrainingMatch] = []
        self._ended: list[Ended] = []

    def reset(self, seed: int | None = None) -> list[Turn]:
        """Start every match afresh, and return a turn for each. A seed fixes all deals to come."""
        self._series = seeds.for_training() if seed is None else seed
        self._numbers, self._ended = itertools.count(), []
        self._matches = [self._deal(next(self._numbers), self._series) for _ in range(self.size)]
        return self._next_turns()

    def step(self, replies: Sequence[str]) -> tuple[list[Turn], list[Ended]]:
        """Play a reply in each match. Return the next turns, and the matches that ended.

        A new match takes the place of one that ended, so there are always `size` turns.
        """
        if not self._matches:
            raise RuntimeError("Call reset() first.")
        for match, reply in zip(self._matches, checked(replies, self.size), strict=True):
            match.answer(reply)
        turns, ended, self._ended = self._next_turns(), self._ended, []
        return turns, ended

    def preview(self, place: int, reply: str) -> Move:
        """Return the move that a reply to the turn in this place would be, without playing it.

        Its reward leaves out the result, even if it would end the match.
        """
        if not self._matches:
            raise RuntimeError("Call reset() first.")
        return self._matches[place].preview(reply)

    def play(self, policy: Policy, deals: Iterable[int], seed: int = 0) -> list[Ended]:
        """Play the deals of these numbers to their ends, at most `size` at once, in their order.

        A number gives the same game, cards, seat and opponent each time, so repeating one makes
        a group for GRPO. The matches of `reset` and `step` are left as they are.
        """
        ended, numbers = list[Ended](), iter(deals)
        while some := [self._deal(number, seed) for number in itertools.islice(numbers, self.size)]:
            _let_opponents_play(some)
            while waiting := [match for match in some if not match.env.done]:
                replies = checked(policy([match.turn for match in waiting]), len(waiting))
                for match, reply in zip(waiting, replies, strict=True):
                    match.answer(reply)
                _let_opponents_play(waiting)
            ended += [match.close() for match in some]
        return ended

    def _check_opponents(self) -> None:
        if not self._pool:
            raise ValueError("The pool of opponents is empty. For self-play, give None.")
        for opponent, env in itertools.product(self._pool, self._games):
            if not (opponent is None or callable(opponent) or env.game.seats == 1):
                env.require_bot(opponent)

    def _deal(self, number: int, series: int) -> TrainingMatch:
        env = copy.copy(self._games[number % len(self._games)])
        env.reset(seed=seeds.for_training(number, series))
        rng = random.Random(f"lineup:{env.seed}")
        opponent, sides = rng.choice(self._pool), lineups.sides(env.teams)
        if opponent is None or len(sides) == 1:
            return TrainingMatch(env, range(env.num_players), self.rewards)
        return TrainingMatch(env, rng.choice(sides), self.rewards, opponent)

    def _next_turns(self) -> list[Turn]:
        _let_opponents_play(self._matches)
        # An opponent can lose a new match before the learner has had a turn in it.
        while over := [place for place, match in enumerate(self._matches) if match.env.done]:
            for place in over:
                self._ended.append(self._matches[place].close())
                self._matches[place] = self._deal(next(self._numbers), self._series)
            _let_opponents_play([self._matches[place] for place in over])
        return [match.turn for match in self._matches]


def _let_opponents_play(matches: Sequence[TrainingMatch]) -> None:
    """Play on until each match is over or awaits the learner. A policy gets its turns together."""
    while matches := [each for each in matches if not (each.env.done or each.awaits_the_learner)]:
        by_opponent: dict[int, list[TrainingMatch]] = {}
        for match in matches:
            by_opponent.setdefault(id(match.opponent), []).append(match)
        for its in by_opponent.values():
            opponent, envs = its[0].opponent, [match.env for match in its]
            if callable(opponent):
                replies = checked(opponent(list(map(turn_in, envs))), len(envs))
            else:
                replies = [env.bot_reply(str(opponent)) for env in envs]
            for env, reply in zip(envs, replies, strict=True):
                env.step(reply)
