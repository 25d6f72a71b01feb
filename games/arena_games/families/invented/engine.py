"""The general search plays every invented game, and the small ones are solved as well."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Self

from arena_games.engines import Level, Position
from arena_games.engines.search import GeneralSearch
from arena_games.families.invented.interpreter import Interpreter, State, interpreter_of
from arena_games.families.invented.parts import RuleSet
from arena_games.families.invented.solver import Solver
from arena_games.steps import View

_REWARDS = [1.0, -1.0], [-1.0, 1.0]
"""Both seats' rewards, indexed by the winner."""
_PERFECT = 10**9
"""The budget of the level that plays by the solver."""
_WHEN_LOST = 600
"""The search budget for a lost position.

The solver values all losing moves alike, so a search finds the one that is hardest to answer.
"""


class _BareMatch:
    """An imagined match with no messages or views, which is many times as fast as a whole one."""

    def __init__(self, game: Interpreter, state: State, rng: random.Random) -> None:
        self._game, self._rng, self.moves = game, rng, 0
        self._arrive(state)

    def _arrive(self, state: State) -> None:
        self._state, self._legal = state, {move.action: move for move in self._game.moves(state)}
        self.to_move = state.seat if self._legal else None
        self.rewards = None if self._legal else _REWARDS[self._game.winner(state)]

    @property
    def rules(self) -> Self:
        return self

    def outlook(self) -> list[float]:
        """Return the rewards after random play to the end, whose moves count against the budget."""
        state = self._state
        while moves := self._game.moves(state):
            state, self.moves = self._game.after(state, self._rng.choice(moves)), self.moves + 1
        return _REWARDS[self._game.winner(state)]

    def legal_moves(self) -> list[str]:
        return list(self._legal)

    def view(self, seat: int, *, with_display: bool = True) -> View:
        return {"legal": self.legal_moves()}

    def apply(self, action: str) -> None:
        self.moves += 1
        self._arrive(self._game.after(self._state, self._legal[action]))

    def play(self, reply: str) -> None:
        self.apply(reply)


@dataclass(frozen=True, kw_only=True)
class Search(GeneralSearch):
    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        rules = position.imagine(rng).rules
        game, state = rules.interpreter, rules.position
        bare = replace(position, imagine=partial(_BareMatch, game, state))
        return super().values(bare, budget, rng, wanted)


@dataclass(frozen=True, kw_only=True)
class SearchAndSolver(Search):
    method: str = "Judged exactly. A blunder gives up a win that perfect play would have kept."
    grading_budget: int = _PERFECT
    blunder: float = 1

    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        if budget == _PERFECT and max(self.values(position, budget, rng, ()).values()) < 0:
            budget = _WHEN_LOST
        return super().choose(position, budget, rng)

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        if budget != _PERFECT:
            return super().values(position, budget, rng, wanted)
        rules = position.imagine(rng).rules
        game, state, solver = rules.interpreter, rules.position, _solver_of(rules.rule_set)
        return {
            move.action: 1 if solver.winner(game.after(state, move)) == state.seat else -1
            for move in game.moves(state)
        }


@lru_cache(maxsize=8)
def _solver_of(rules: RuleSet) -> Solver:
    return Solver(interpreter_of(rules))


SEARCH = Search(reference_budget=300, levels=(Level(1200), Level(4800)))
SOLVER = SearchAndSolver(reference_budget=150, levels=(Level(600), Level(_PERFECT)))
