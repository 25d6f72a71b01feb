"""Grading moves by their regret: how much of the expected result each gave away."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena_games import engines
from arena_games.engines import Engine, Position
from arena_games.steps import View


class Worth(NamedTuple):
    """The values of the move played and of the best move.

    Both are for the mover, from -1 (lost) to 1 (won).
    """

    played: float
    best: float
    best_move: str

    @property
    def regret(self) -> float:
        """The expected score that the move gave away, where a win is 1 and a draw is a half."""
        return max(0.0, self.best - self.played) / 2


@dataclass(frozen=True, kw_only=True)
class Reviewer(Engine):
    """An engine that only grades, from a function of the view and one move."""

    worth: Callable[[View, str], Worth]
    """Returns an action's `Worth`, given its seat's view with `earlier_actions` added."""

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        view = position.view | {"earlier_actions": tuple(position.earlier_actions)}
        found: dict[str, float] = {}
        for action in wanted:
            played, best, best_move = self.worth(view, action)
            found |= {best_move: best, action: played}
        return found


def from_all(worths: Mapping[str, float], action: str) -> Worth:
    """Return the `Worth` of an action, from values that include its own and the best move's."""
    best = max([action, *worths], key=worths.__getitem__)
    return Worth(worths[action], worths[best], best)


def values(position: Position, wanted: Sequence[str]) -> Mapping[str, float]:
    """Return the grader's values of the best move and the wanted ones. They are deterministic."""
    grader = engines.grader_of(position.game)
    assert grader is not None
    return grader.values(position, grader.grading_budget, random.Random(0), wanted)


def regrets(position: Position) -> dict[str, float] | None:
    """Return the regret of each listed move, or None on a turn that is not graded."""
    found = values(position, position.legal) if engines.grader_of(position.game) else {}
    graded = {move: from_all(found, move).regret for move in position.legal if move in found}
    return graded or None


def verdict(position: Position, action: str, found: Mapping[str, float]) -> dict[str, Any]:
    """Return what a review stores of one move, from the values that were found for it."""
    grader, (played, best, best_move) = engines.grader_of(position.game), from_all(found, action)
    assert grader is not None
    return {
        "worth": round(played, 3),
        "lost": round(best - played, 3),
        "best": best_move,
        "blunder": best - played >= grader.blunder,
        "forced": len(position.legal) == 1 and not position.game.prompting.lists_some_moves,
    }
