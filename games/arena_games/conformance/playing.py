"""Scripted play for the checks."""

import random
import re
from collections.abc import Iterator

from arena_games import bots
from arena_games.game import Game
from arena_games.judging.rehearsal import any_verdict
from arena_games.running_game import RunningGame
from arena_games.steps import JUDGE, Setup, Step, view_for

Position = tuple[RunningGame, Step]


def opened(game: Game, seed: int = 1, seats: int | None = None) -> Position:
    running = RunningGame(Setup(game.id, game.rules_version, seed, seats or game.seats))
    return running, running.opening()


def examples(game: Game) -> list[str]:
    return re.findall(r"\[[^\[\]]+\]", game.move_format)


def bot_reply(running: RunningGame, step: Step, policy: str = "random", seed: int = 0) -> str:
    if step.to_move == JUDGE:
        return any_verdict(step)
    if bots.uses_engine(running.game, policy):
        return bots.play(running.position(), policy, seed, running.moves)
    view = view_for(step.to_move, step.views)
    return bots.reply(running.game, policy, view, seed, running.moves)


def next_reply(running: RunningGame, step: Step, rng: random.Random) -> str:
    """Return the random bot's reply, or without that bot a listed move or an example move."""
    if "random" in bots.policies(running.game) or step.to_move == JUDGE:
        return bot_reply(running, step, seed=rng.randrange(2**32))
    known = examples(running.game)
    return rng.choice(running.legal_moves() or [*known, " ".join(known) or "Hello."])


def seat_positions(game: Game, count: int) -> Iterator[Position]:
    """Yield the positions of scripted play in which a seat, and not a judge, is on turn."""
    return (each for each in positions(game, count) if each[1].to_move != JUDGE)


def positions(game: Game, count: int, seed: int = 1) -> Iterator[Position]:
    """Yield up to `count` positions of scripted play, from the opening until before the end."""
    (running, step), rng = opened(game, seed), random.Random(seed)
    for _ in range(count):
        yield running, step
        step = running.play(next_reply(running, step, rng))
        if step.to_move is None:
            return


def bot_match(game: Game, seed: int, seats: int, policy: str = "random") -> Iterator[Position]:
    """Play a match between bots, and yield the position at the opening and after each move."""
    running, step = opened(game, seed, seats)
    yield running, step
    while step.to_move is not None:
        step = running.play(bot_reply(running, step, policy, seed))
        yield running, step
