"""Demonstrations and preference pairs, as rows in TRL's conversational format.

Their positions come from play of mixed strength on training seeds, and no prompt is there twice.
"""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import Any

from arena_games import bots, engines, seeds
from arena_games.environment import Environment
from arena_games.prompts import ChatMessage
from arena_games.training.mixes import Games, environments_for

Row = dict[str, Any]
Label = Callable[[Environment, random.Random], Row | None]
"""A function that returns a row's answer columns for the present turn, or None to skip the turn."""

MOST_ROWS = 10_000_000
_MATCHES_WITH_NOTHING_NEW = 200
"""How many matches in a row may give no new row before a game counts as out of positions."""


def demonstrations(
    games: Games, size: int, *, bot: str | None = None, seed: int = 0, **options: Any
) -> list[Row]:
    """Return rows of `prompt`, `completion` and `game`. A small game may give fewer than asked.

    The completion is this bot's reply. With none it is a best move, or the reference bot's
    where the turn is not graded.
    """

    def label(env: Environment, rng: random.Random) -> Row:
        grades = None if bot else env.grades()
        reply = _a_best_move(grades, rng) if grades else env.bot_reply(bot or "reference")
        return {"completion": _as_answer(reply)}

    envs = environments_for(games, options)
    for env in envs:
        env.require_bot(bot or ("random" if engines.grader_of(env.game) else "reference"))
    return _rows(envs, size, label, seed)


def preference_pairs(games: Games, size: int, *, seed: int = 0, **options: Any) -> list[Row]:
    """Return rows of `prompt`, `chosen`, `rejected` and `game`: a best move against a blunder."""

    def label(env: Environment, rng: random.Random) -> Row | None:
        grader, grades = engines.grader_of(env.game), env.grades() or {}
        assert grader is not None
        # A regret is half of the difference between two values.
        if not (blunders := [move for move in grades if 2 * grades[move] >= grader.blunder]):
            return None
        chosen, rejected = _a_best_move(grades, rng), rng.choice(blunders)
        return {"chosen": _as_answer(chosen), "rejected": _as_answer(rejected)}

    envs = environments_for(games, options)
    for env in envs:
        env.require_bot("random")
        if not engines.grader_of(env.game):
            raise ValueError(f"The moves of {env.game.id} are not graded, so it has no blunders.")
    return _rows(envs, size, label, seed)


def _rows(envs: list[Environment], size: int, label: Label, seed: int) -> list[Row]:
    """Take a row from each game in turn, so that a long game does not crowd out a short one."""
    if not (isinstance(size, int) and 1 <= size <= MOST_ROWS):
        raise ValueError(f"size must be from 1 to {MOST_ROWS:,}, not {size!r}.")
    seen: set[tuple[str, ...]] = set()
    rounds = itertools.zip_longest(*(_rows_of(env, label, seed, seen) for env in envs))
    return list(itertools.islice(filter(None, itertools.chain.from_iterable(rounds)), size))


def _rows_of(
    env: Environment, label: Label, series: int, seen: set[tuple[str, ...]]
) -> Iterator[Row]:
    movers = [each for each in bots.policies(env.game) if each in ("random", *bots.MIXED_LEVELS)]
    numbers, last_with_a_row = itertools.count(), 0
    while (number := next(numbers)) - last_with_a_row <= _MATCHES_WITH_NOTHING_NEW:
        env.reset(seed=seeds.for_training(number, series))
        rng = random.Random(f"rows:{env.seed}")
        seated = rng.choices(movers, k=env.num_players)
        while not env.done:
            messages = env.get_messages()
            if (texts := tuple(each["content"] for each in messages)) not in seen:
                seen.add(texts)
                if columns := label(env, rng):
                    last_with_a_row = number
                    yield {"prompt": messages, **columns, "game": env.game.id}
            env.step(env.bot_reply(seated[env.seat]))


def _a_best_move(grades: dict[str, float], rng: random.Random) -> str:
    least = min(grades.values())
    return rng.choice([move for move, regret in grades.items() if regret == least])


def _as_answer(reply: str) -> list[ChatMessage]:
    return [{"role": "assistant", "content": reply}]
