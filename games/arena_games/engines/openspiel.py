"""OpenSpiel's Monte Carlo tree search, for two-player games that it plays by our rules."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Any

from arena_games.engines import Engine, Position
from arena_games.game import OPENSPIEL

_EXPLORATION = 1.4
_MEMORY_MB = 1000
_MOST_GUESSED = 0.95
"""The highest value that an unproven result can have."""


@cache
def _version() -> str:
    return f"OpenSpiel {metadata.version('open_spiel')}"


@cache
def load(name: str) -> Any:
    """Return OpenSpiel's game of this name, which may have parameters in round brackets."""
    import pyspiel

    return pyspiel.load_game(name)


@dataclass(frozen=True, kw_only=True)
class OpenSpielSearch(Engine):
    """An engine that runs OpenSpiel's Monte Carlo tree search.

    Its budget counts simulations. The search also proves wins and losses where it can.
    """

    is_installed: Callable[[], bool] = lambda: OPENSPIEL.is_installed
    needs: str = OPENSPIEL.name
    how_to_install: str = OPENSPIEL.how_to_install
    version: Callable[[], str] = _version

    def game_name(self, position: Position) -> str:
        """Return the name and parameters of the same game in OpenSpiel."""
        raise NotImplementedError

    def actions(self, state: Any, move: str) -> list[int]:
        """Return the actions that make one of our moves in this OpenSpiel state."""
        raise NotImplementedError

    def state_of(self, position: Position) -> Any:
        state = load(self.game_name(position)).new_initial_state()
        for move in position.earlier_actions:
            for action in self.actions(state, move):
                state.apply_action(action)
        return state

    def choose(self, position: Position, budget: int, rng: random.Random) -> str:
        return self.best_of(position.legal, self.state_of(position), budget, rng.getrandbits(31))

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        """Find the best move with one search, then value it and each wanted move with its own.

        The first search spends too little on a poor move to say what it is worth.
        """
        state, seed = self.state_of(position), rng.getrandbits(31)
        best = self.best_of(position.legal, state, budget, seed)
        found = {
            move: self.value_of(move, state, budget // 2, seed)
            for move in dict.fromkeys([best, *wanted])
            if move in position.legal
        }
        return {move: min(value, found[best]) for move, value in found.items()}

    def best_of(self, moves: Sequence[str], state: Any, simulations: int, seed: int) -> str:
        """Return the one of these moves that a search of the state prefers."""
        candidates = {move: self.actions(state, move) for move in moves}
        state, seat = state.clone(), state.current_player()
        children: list[Any] = []

        def rank(node: Any) -> tuple[float, int, float]:
            return node.outcome[seat] if node.outcome else 0, node.explore_count, node.total_reward

        while len(candidates) > 1:
            children = children or _search(state, simulations, seed).children
            allowed = {actions[0] for actions in candidates.values()}
            best = max((child for child in children if child.action in allowed), key=rank)
            candidates = {
                move: rest for move, (first, *rest) in candidates.items() if first == best.action
            }
            state.apply_action(best.action)
            children = best.children
        return next(iter(candidates))

    def value_of(self, move: str, state: Any, simulations: int, seed: int) -> float:
        """Return what a move is worth to its player, from a search of the position after it."""
        seat, after = state.current_player(), state.clone()
        for action in self.actions(state, move):
            after.apply_action(action)
        while len(forced := after.legal_actions()) == 1:  # With no choice, a search stops at once.
            after.apply_action(forced[0])
        if after.is_terminal():
            return float(after.player_return(seat))
        root = _search(after, simulations, seed)
        if root.outcome:
            return float(root.outcome[seat])
        mean: float = _MOST_GUESSED * root.total_reward / root.explore_count
        return mean if after.current_player() == seat else -mean


def _search(state: Any, simulations: int, seed: int) -> Any:
    import pyspiel

    bot = pyspiel.MCTSBot(
        state.get_game(),
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=_EXPLORATION,
        max_simulations=max(2, simulations),  # The first one only visits the root.
        max_memory_mb=_MEMORY_MB,
        solve=True,
        seed=seed,
        verbose=False,
    )
    return bot.mcts_search(state)
