"""`arena_games` beside the library on the same actions, and what a clone costs."""

import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from timeit import timeit
from typing import Any

import textarena

import arena_games
from arena_games import catalog
from arena_games.rules.base import Rules
from arena_games.running_game import RunningGame
from arena_games.steps import Setup

GAMES = ("TicTacToe-v0", "ConnectFour-v0", "KuhnPoker-v0", "Nim-v0")
MATCHES, ROUNDS = 100, 15


def random_match(game: str, seed: int) -> list[str]:
    env, rng, actions = arena_games.make(game), random.Random(seed), []
    env.reset(2, seed)
    while moves := env.legal_moves():
        actions.append(rng.choice(moves))
        env.step(actions[-1])
    return actions


def rate(make: Callable[[], Any], matches: list[list[str]], form: str = "{}") -> float:
    """Return steps a CPU second, counting making, resetting, the prompt and reading the reply."""
    started = time.process_time()
    for seed, actions in enumerate(matches):
        env = make()
        env.reset(num_players=2, seed=seed)
        for action in actions:
            env.get_observation()
            env.step(form.format(action))
        env.close()
    return sum(map(len, matches)) / (time.process_time() - started)


def rules_rate(game: str, matches: list[list[str]]) -> float:
    """Return steps a CPU second of only the game's rules and its lists of moves, with no prompt."""
    entry, started = catalog.find(game), time.process_time()

    def play(rules: Rules, actions: list[str]) -> None:
        for action in actions:
            rules.legal_moves()
            rules.step(action)

    for seed, actions in enumerate(matches):
        match = RunningGame(Setup(game, entry.rules_version, seed, 2), whole_views=False)
        match._run(play, match.rules, actions)
    return sum(map(len, matches)) / (time.process_time() - started)


def compare(game: str) -> None:
    matches = [random_match(game, seed) for seed in range(MATCHES)]
    ours, theirs = partial(arena_games.make, game), partial(textarena.make, game)
    sentence = "I think the best move is {}."
    for title, our_rate, form in (
        ("a bare move", partial(rate, ours, matches), "{}"),
        ("a sentence", partial(rate, ours, matches, sentence), sentence),
        ("the rules alone", partial(rules_rate, game, matches), "{}"),
    ):
        pairs = [(our_rate(), rate(theirs, matches, form)) for _ in range(ROUNDS)]
        ratio, (we, they) = median(a / b for a, b in pairs), map(median, zip(*pairs, strict=True))
        print(f"{game}, {title}: {we:,.0f} steps a second against {they:,.0f}: {ratio:.2f} times")


def clones(game: str = "PigDice-v0-500") -> None:
    env, times = arena_games.make(game), {}
    env.reset(2, 0)
    for move in range(1, 401):
        env.step("[hold]")
        if move in (4, 400):
            times[move] = min(timeit(env.clone, number=100, timer=time.process_time) for _ in "abc")
    early, late = (10_000 * seconds for seconds in times.values())
    print(f"A clone of {game}: {early:.0f} µs at move 4, and {late:.0f} µs at move 400")


if __name__ == "__main__":
    for each in GAMES:
        compare(each)
    clones()
