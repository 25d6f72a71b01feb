"""Perfect play, by working back from the limit on moves. A value is for the seat on turn."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from arena_games.engines import Engine, Level, Position

Values = NDArray[np.float32]


@dataclass(frozen=True, kw_only=True)
class Solver(Engine):
    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        view, limit = position.view, position.imagine(rng).rules.env.max_turns
        own, other = view["scores"][position.seat], view["scores"][1 - position.seat]
        by_move = _one_turn(view["target"], limit, own, other)
        roll, hold = by_move[min(len(position.earlier_actions), limit)]
        total = min(own + view["turn_total"], view["target"])
        return {"[roll]": float(roll[total]), "[hold]": float(hold[total])}


@lru_cache(maxsize=200)
def _one_turn(target: int, limit: int, own: int, other: int) -> list[tuple[Values, Values]]:
    """Return, for each number of moves made, what rolling and holding are worth at each total.

    A total is the score that holding would give, and the last one stands for all that win.
    """
    best, found = np.ones(target + 1, np.float32), []
    for after_turn in _after_turn(target, limit):
        hold = after_turn[:, other]
        roll = _rolled(best, hold[own])
        best = np.maximum(roll, hold)
        found.append((roll, hold))
    return found[: -limit - 2 : -1]


@lru_cache(maxsize=16)
def _after_turn(target: int, limit: int) -> list[Values]:
    """Return what it is worth to end a turn with each pair of scores, from the last move back.

    The first turn that ends after the limit ends the game, and no turn needs over half as many
    rolls as the target.
    """
    scores = np.arange(target + 1)
    by_lead = np.sign(scores[:, None] - scores[None, :target]).astype(np.float32)
    best, found = np.ones((target + 1, target, target), np.float32), []
    for made in range(limit + target // 2, -1, -1):
        ended = by_lead
        if made < limit:
            at_the_start = best[scores[:target], scores[:target]]
            ended = np.vstack([-at_the_start.T, by_lead[target:]])
        best = np.maximum(_rolled(best, ended[:target]), ended[:, None, :])
        found.append(ended)
    return found


def _rolled(best: Values, bust: Values) -> Values:
    """Return what a roll is worth at each total, which is the first axis of `best`."""
    padded = np.concatenate([best[2:], *[best[-1:]] * 6])
    rolled = padded[: len(best)] + bust
    for more in range(1, 5):
        rolled += padded[more : more + len(best)]
    rolled /= 6
    return rolled


ENGINE = Solver(
    levels=[Level(1)],
    method="Judged exactly. A blunder lowers the chance of winning by 5 points in 100 or more.",
    blunder=0.1,
)
