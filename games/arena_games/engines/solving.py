"""The engine of a solo game, which values a move by the expected merit of the final result."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena_games.bots import solo
from arena_games.engines import Engine, Position
from arena_games.game import Game

_HIGHEST_MERIT_WITH_SPEED = 1.5


@dataclass(frozen=True, kw_only=True)
class Solver(Engine):
    merits: Callable[[Any, Sequence[str]], Mapping[str, float]]
    """Returns each move's expected merit, given the rules of an imagined match and wanted moves."""

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        return as_values(position.game, self.merits(position.imagine(rng).rules, wanted))


def as_values(game: Game, merits: Mapping[str, float]) -> dict[str, float]:
    """Put merits on the scale from -1 to 1, rounded so that equally good moves tie exactly."""
    highest = _HIGHEST_MERIT_WITH_SPEED if game.counts_moves else 1
    return {move: round(2 * merit / highest - 1, 9) for move, merit in merits.items()}


def solved(game: Game, moves: int, fewest: float) -> float:
    """Return the merit of solving the game in `moves` moves, where the best play takes `fewest`."""
    return solo.merit(game, solo.Attempt(1.0, moves), fewest)


def unsolved(game: Game, credit: float) -> float:
    """Return the merit of ending with this partial credit."""
    return solo.merit(game, solo.Attempt(min(credit, 0.99), 0), 1)
