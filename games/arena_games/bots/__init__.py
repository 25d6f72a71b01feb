"""The house bots' policies. A policy sees what one seat knows and nothing else."""

import pkgutil
import random
from collections.abc import Callable

from arena_games import engines
from arena_games.engines import Position
from arena_games.game import Game
from arena_games.steps import View

Policy = Callable[[View, random.Random], str]

MIXED_LEVELS = {
    "level-0": 0.0,
    "level-1": 0.3,
    "level-2": 0.55,
    "level-3": 0.75,
    "level-4": 0.9,
    "level-5": 1.0,
}
"""For each mixed level, the share of its moves that the reference bot makes.

The random bot makes the rest.
"""
LEVELS = tuple(f"level-{number}" for number in range(25))
"""Every possible level name.

Levels above the mixed ones are played by an engine, and each game has only as many as it needs.
"""
STRONGEST = "strongest"
POLICIES = ("random", "reference", *LEVELS, STRONGEST)


def levels(game: Game) -> list[str]:
    """Return the game's levels from the weakest up, whether or not their engine is installed."""
    engine = engines.engine_of(game)
    if not (engine or {"random", "reference"} <= set(game.bots)):
        return []
    return list(LEVELS[: len(MIXED_LEVELS) + len(engine.levels if engine else ())])


def policies(game: Game) -> list[str]:
    """Return the bots that can play the game on this machine."""
    named = ["random", "reference", *own, STRONGEST] if (own := levels(game)) else []
    is_off = (engine := engines.engine_of(game)) and not engine.is_installed()
    playable = (each for each in named if not (is_off and uses_engine(game, each)))
    return list(dict.fromkeys([*game.bots, *playable]))


def why_levels_are_off(game: Game) -> str:
    """Return a notice of the levels whose engine is missing and how to install it, or else ""."""
    engine = engines.engine_of(game)
    off = [level for level in levels(game) if uses_engine(game, level)]
    if not (engine and off) or engine.is_installed():
        return game.no_engine_because
    which = f"{off[0]} to {off[-1]} need" if len(off) > 1 else f"{off[0]} needs"
    return f"In {game.title}, {which} {engine.needs}. {engine.how_to_install}".strip()


def level_of(game: Game, policy: str) -> str:
    """Return the level that plays as this policy does."""
    return {"random": "level-0", "reference": "level-5"}.get(policy) or _plain_name(game, policy)


def _plain_name(game: Game, policy: str) -> str:
    """Return the level that `strongest` stands for in this game, or any other name as it is."""
    return levels(game)[-1] if policy == STRONGEST else policy


def uses_engine(game: Game, policy: str) -> bool:
    """Return whether the policy searches, and so needs `play` in place of `reply`."""
    policy = _plain_name(game, policy)
    if ("random" if policy == "level-0" else policy) in game.bots:
        return False
    return policy not in MIXED_LEVELS or "reference" not in game.bots


def reply(game: Game, policy: str, view: View, seed: int, move_number: int) -> str:
    """Return the reply of a bot that needs no engine.

    It is fixed by the seed and the move number.
    """
    policy = _bot_for_move(_plain_name(game, policy), seed, move_number)
    choose: Policy = pkgutil.resolve_name(game.bots[policy])
    return choose(view, random.Random(f"{seed}:{move_number}"))


def play(position: Position, policy: str, seed: int, move_number: int) -> str:
    """Return the reply of any bot, with or without an engine.

    The same move of the same match always gets the same reply.
    """
    game = position.game
    policy = _bot_for_move(_plain_name(game, policy), seed, move_number)
    if policy not in (*game.bots, "random"):
        engine, rng = engines.engine_of(game), random.Random(f"engine:{seed}:{move_number}")
        assert engine is not None
        budget = None if "reference" in game.bots else engine.reference_budget
        if policy != "reference":
            level = engine.levels[LEVELS.index(policy) - len(MIXED_LEVELS)]
            budget = level.budget if rng.random() < level.share else budget
        if budget is not None and (move := engine.choose(position, budget, rng)):
            return move
        policy = "reference" if "reference" in game.bots else "random"
    if policy not in game.bots and (engine := engines.engine_of(game)) and engine.random_move:
        return engine.random_move(position, random.Random(f"{seed}:{move_number}"))
    return reply(game, policy, position.view, seed, move_number)


def _bot_for_move(policy: str, seed: int, move_number: int) -> str:
    """Return which bot makes this move of a mixed level. Any other policy is returned as it is."""
    if policy not in MIXED_LEVELS:
        return policy
    tries = random.Random(f"level:{seed}:{move_number}").random() < MIXED_LEVELS[policy]
    return "reference" if tries else "random"
