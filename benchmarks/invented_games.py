"""Deals invented games, checks each, and measures their balance, their skill and their number.

python -m benchmarks.invented_games [--rule-sets 1000] [--one-in 10]

Only one rule set in so many gets the slow checks, matches between strong bots, and the solver.
"""

import argparse
import math
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random
from statistics import fmean
from unittest import mock

import numpy as np

from arena_games import catalog, seeds
from arena_games.bots import sparring
from arena_games.conformance import checks, playthroughs
from arena_games.families.invented import dealing, geometry
from arena_games.families.invented.interpreter import Interpreter, Move, interpreter_of
from arena_games.families.invented.parts import RuleSet
from arena_games.families.invented.solver import Solver
from arena_games.game import Game
from arena_games.referee.pool import History, referees
from arena_games.running_game import RunningGame
from arena_games.steps import Setup

GAMES = ("Invented-v0-small", "Invented-v0", "Invented-v0-large")
REFERENCE, STRONG = "level-5", "level-6"
RANDOM_MATCHES, FEW_MATCHES, MORE_MATCHES = 60, 4, 10
FOR_THE_ENTRY_ONLY = {
    checks.plays_as_recorded,
    checks.names_senders_and_leaves_no_placeholder,
    checks.says_whether_the_seed_matters,
    checks.replays_in_a_referee_and_from_a_pickle,
}
"""Checks that cannot run on a dealt rule set.

They need a recording, or deal from a seed of their own in another process.
"""
BY_SEED = [check for check in checks.CHECKS if check not in FOR_THE_ENTRY_ONLY]
SLOW = {
    checks.survives_hostile_replies_quickly,
    checks.redeals_only_what_a_seat_cannot_know,
    checks.accepts_no_move_that_it_does_not_list,
    checks.has_an_engine_that_plays_valid_moves_and_repeats_them,
}
QUICK = [check for check in BY_SEED if check not in SLOW]


def check_conformance(game: Game, rules: RuleSet, *, closely: bool) -> None:
    """Run the conformance checks on one rule set, including the slow ones if `closely`.

    The checks choose their own seeds, so every seed is made to deal these rules.
    """
    with (
        mock.patch.object(dealing, "dealt", lambda *_: rules),
        mock.patch.object(playthroughs, "path_of", lambda _: Path("no recording")),
    ):
        for check in BY_SEED if closely else QUICK:
            check(game)


def check_replay(setup: Setup) -> None:
    """Play a match to its end, here and in a referee, which deals it afresh."""
    running, rng, actions = RunningGame(setup), Random(setup.seed), list[str]()
    step = running.opening()
    assert referees.open(setup) == playthroughs.as_stored(step), setup
    while step.to_move is not None:
        history = History(setup, step.digest, lambda start: actions[start:])
        step = running.play(rng.choice(running.legal_moves() or ()))
        assert referees.play(history, step.action) == playthroughs.as_stored(step), setup
        actions.append(step.action)
    assert sorted(step.rewards or ()) == [-1, 1], setup


def random_match(game: Interpreter, rng: Random, way: int = 0) -> tuple[int, ...]:
    """Play a random match, and return each turn's seat and number of moves, then the winner.

    `way` picks one of the eight rotations and reflections of the board.
    """
    right, up = geometry.turned([(1, 0), (0, 1)])[way]

    def order(move: Move) -> list[list[tuple[int, int]]]:
        places = (map(geometry.place_of, geometry.each(s)) for s in (move.origin, move.squares))
        return [
            sorted((x * right[0] + y * up[0], x * right[1] + y * up[1]) for x, y in each)
            for each in places
        ]

    state, trace, key = game.start, list[int](), cache(order)
    while moves := game.moves(state):
        trace += [state.seat, len(moves)]
        state = game.after(state, rng.choice(sorted(moves, key=key)))
    return (*trace, game.winner(state))


def fingerprint(game: Interpreter) -> Hashable:
    """Return what is the same for two rule sets that play alike, even turned or mirrored."""
    return frozenset(random_match(game, Random(0), way) for way in range(8))


def first_players_score(game: Interpreter) -> float:
    rng, lost = Random(0), 0
    for _ in range(RANDOM_MATCHES):
        state = game.start
        while moves := game.moves(state):
            state = game.after(state, rng.choice(moves))
        lost += game.winner(state)
    return 1 - lost / RANDOM_MATCHES


def score_of(seat: int, setup: Setup, policies: Sequence[str], number: int) -> float:
    ended = sparring.played(setup, policies.__getitem__, setup.seed + number)
    return float((ended.rewards or ())[seat] > 0)


def score_against_chance(setup: Setup, level: str, matches: int) -> float:
    sides = [(level, "random"), ("random", level)]
    return fmean(score_of(n % 2, setup, sides[n % 2], n) for n in range(matches))


def measure(setup: Setup, rules: RuleSet, *, closely: bool) -> dict[str, float]:
    game = interpreter_of(rules)
    found = {
        "First player's score, random bots": first_players_score(game),
        f"Score of {REFERENCE} against the random bot": score_against_chance(
            setup, REFERENCE, FEW_MATCHES
        ),
    }
    if closely:
        scores = map(partial(score_of, 0, setup, [REFERENCE] * 2), range(MORE_MATCHES))
        found[f"First player's score, two of {REFERENCE}"] = fmean(scores)
        found[f"Score of {STRONG} against the random bot"] = score_against_chance(
            setup, STRONG, MORE_MATCHES
        )
    if closely and setup.game == GAMES[0]:
        started, solver = time.process_time(), Solver(game)
        for move in game.moves(game.start):
            solver.winner(game.after(game.start, move))
        found["Seconds to solve every first move"] = time.process_time() - started
        found["First player's score, perfect play"] = 1 - solver.winner(game.start)
    return found


def poisson_at_most(most: int, mean: float) -> float:
    return sum(math.exp(n * math.log(mean) - mean - math.lgamma(n + 1)) for n in range(most + 1))


def count(what: str, marks: Sequence[Hashable]) -> None:
    """Print a lower bound on the number of distinct things, from the equal pairs in a sample.

    Among N things, two draws are the same at least once in N times, however uneven the odds.
    """
    pairs = len(marks) * (len(marks) - 1) // 2
    same = sum(n * (n - 1) // 2 for n in Counter(marks).values())
    expected = same + 1.0  # It rises to the most that a Poisson count this low allows.
    while poisson_at_most(same, expected) > 0.05:
        expected += 0.01
    at_least = pairs / expected
    print(f"{what}: {same} of {pairs:,} pairs are the same, so at least {at_least:,.0f} (95%).")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rule-sets", type=int, default=1000)
    parser.add_argument("--one-in", type=int, default=10)
    asked = parser.parse_args()
    figures: dict[tuple[str, str], list[float]] = defaultdict(list)
    drawn, total = list[RuleSet](), asked.rule_sets
    for number in range(total):
        print(f"{number} of {total}", end="\r", file=sys.stderr)
        game, set_aside = catalog.find(GAMES[number % 3]), number // 30 % 2 == 0
        seed = seeds.EVALUATION.start + number if set_aside else seeds.for_training(number)
        setup, size = Setup(game.id, game.rules_version, seed, 2), game.options["size"]
        started = time.process_time()
        rules = dealing.dealt(size, seed)
        found = {"Seconds to deal": time.process_time() - started}
        check_replay(setup)
        check_conformance(game, rules, closely=(closely := number % asked.one_in == 0))
        for name, value in (found | measure(setup, rules, closely=closely)).items():
            figures[name, game.id].append(value)
        if rules not in dealing.spares(size, set_aside=set_aside):
            drawn.append(rules)
    print(f"All {total} end, replay in a referee, and pass {len(QUICK)} conformance checks.")
    print(f"{len(range(0, total, asked.one_in))} pass the {len(SLOW)} slow checks too.")
    print(f"{total - len(drawn)} were spares. Kinds: {dict(Counter(str(r.kind) for r in drawn))}")
    print("Count, mean, and the percentiles 0, 5, 25, 50, 75, 95 and 100:")
    for (name, game_id), values in sorted(figures.items()):
        spread = np.percentile(values, [0, 5, 25, 50, 75, 95, 100], method="nearest")
        print(f"{name:42}{game_id:18}{len(values):4} {fmean(values):.3f} ", *spread.round(2))
    count("Rule sets by behaviour", [fingerprint(Interpreter(each)) for each in drawn])
    bare = [replace(r, width=0, height=0, blocked=0, stars=0, pieces=(0, 0)) for r in drawn]
    count("Combinations of parts, whatever the board", bare)


if __name__ == "__main__":
    main()
