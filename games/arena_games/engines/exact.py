"""Perfect play in a two-player game that is small enough to search to its end."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from arena_games.bots.choosing import best
from arena_games.engines import Engine, Position
from arena_games.engines.alpha_beta import State, Tree

_DISCOUNT = 0.99
"""The discount on a result for each move before it, so that wins come sooner and losses later."""


@dataclass(frozen=True, kw_only=True)
class ExactSolver(Engine):
    """An engine that plays perfectly by searching to the end of the game.

    It is the reference bot, so `level-5` is perfect and there is no level above it.
    """

    tree: Tree
    method: str = (
        "Judged exactly. A blunder gives up a win or a draw that perfect play would have kept."
    )
    blunder: float = 1

    def states_after(self, position: Position) -> dict[str, State]:
        """Return the state after each legal move."""
        raise NotImplementedError

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        return {move: (worth > 0) - (worth < 0) for move, worth in self._worths(position).items()}

    def choose(self, position: Position, budget: int, rng: random.Random) -> str:
        return best(position.legal, self._worths(position).__getitem__, rng)

    def _worths(self, position: Position) -> dict[str, float]:
        after = self.states_after(position)
        return {move: -_solved(self.tree, state) for move, state in after.items()}


@cache
def _solved(tree: Tree, state: State) -> float:
    if (ending := tree.ending(state)) is not None:
        return ending
    replies = [-_solved(tree, tree.after(state, move)) for move in tree.moves(state)]
    return _DISCOUNT * max(replies, default=-1)
