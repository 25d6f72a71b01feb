"""Engines, which value a position's moves. Levels play by the values, and regret comes from them.

The site imports engines to learn their levels. So a module that holds one must not import a game's
rules, or a library that may be missing, until it is asked for values.
"""

import pkgutil
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from arena_games.engines.position import Position
from arena_games.game import GENERAL_SEARCH, LISTED_MOVES_BOT, Game

__all__ = ["Engine", "Level", "Position", "engine_of", "grader_of"]


@dataclass(frozen=True)
class Level:
    """One of an engine's strengths above `level-5`. Once released, a level must never change."""

    budget: int
    share: float = 1.0
    """The share of the level's moves that the engine makes. The reference bot makes the rest."""


@dataclass(frozen=True, kw_only=True)
class Engine:
    """The base class of engines, which value the moves of a position within a budget.

    A budget is a count, such as of nodes or simulations, and never a time.
    """

    levels: Sequence[Level] = ()
    """The levels that the engine plays, from `level-6` up."""
    reference_budget: int = 1
    """The budget at which the engine serves as the reference bot of a game that has no other."""
    method: str = ""
    """A replay's explanation of how moves are graded and what a blunder is. Empty if ungraded."""
    grading_budget: int = 1
    blunder: float = 0.5
    """How far below the best move's value a move must be, at least, to count as a blunder."""
    is_installed: Callable[[], bool] = lambda: True
    needs: str = ""
    """The name of the program or library that must be installed."""
    how_to_install: str = ""
    version: Callable[[], str] = lambda: ""
    """Returns the name and version of the program or library, if it is not part of Arena."""
    random_move: Callable[[Position, random.Random], str] | None = None
    """The random bot, for a game whose view holds too little to find a valid move from."""

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        """Return what moves are worth to the seat on turn, from -1 (lost) to 1 (won).

        The result has the best move, and each of the `wanted` ones that the engine can value. It
        may have all the others too. It is empty on a turn that the engine knows nothing about.
        """
        raise NotImplementedError

    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        """Return the move to play, or None to leave this turn to a simpler bot."""
        values = self.values(position, budget, rng, ())
        moves = rng.sample(sorted(values), len(values))
        return max(moves, key=values.__getitem__, default=None)


def engine_of(game: Game) -> Engine | None:
    """Return the engine that plays the game's higher levels, whether or not it is installed."""
    if game.engine is None or "random" not in game.bots:
        engine = _named(game.engine) if game.engine else None
        return engine if engine and engine.random_move else None
    is_searchable = game.bots["random"] == LISTED_MOVES_BOT["random"] and game.seats > 1
    is_searchable &= not (game.hidden or game.talk or game.judged or game.reviewer)
    name = game.engine or (GENERAL_SEARCH if is_searchable else "")
    return _named(name) if name else None


def grader_of(game: Game | None) -> Engine | None:
    """Return the engine that grades the game's moves, whether or not it is installed."""
    engine = game and (_named(game.reviewer) if game.reviewer else engine_of(game))
    return engine if engine and engine.method else None


@cache
def _named(name: str) -> Engine:
    engine: Engine = pkgutil.resolve_name(name)
    return engine
