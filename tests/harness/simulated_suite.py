"""The adaptive suite, and fixed ones, played by simulated players of known strength."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from arena_games.bots import MIXED_LEVELS, ratings
from tournaments.analysis import levels
from tournaments.config import suites

SUITE = suites.find("adaptive")
DEVIATION = 100
"""Of a player's rating in one game from its general strength, in Elo points."""
FIRST_MOVE = 40
DRAWS = {"TicTacToe-v0": 0.5, "Chess-v0": 0.4, "Othello-v0": 0.1, "KuhnPoker-v0": 0.1}
"""The chance of a draw between equals."""
MOST_ROUNDS = 400

Choice = Callable[[levels.Evidence, dict[str, float], int], float]
"""An opponent's rating, from what is known, the levels and the round."""

WAYS: dict[str, Choice] = {
    "adaptive": lambda seen, rated, _: rated[seen.most_telling(rated)],
    "reference only": lambda _, rated, __: rated["level-5"],
    "each level in turn": lambda _, rated, n: rated[SUITE.opponents[n % len(rated)].name],
}


@dataclass(frozen=True)
class Outcome:
    matches: int
    error: float
    covered: bool


def points(lead: float, draws: float, rng: random.Random) -> float:
    expected = 1 / (1 + 10 ** (-lead / 400))
    drawn, roll = 2 * draws * min(expected, 1 - expected), rng.random()
    return 0.5 if roll < drawn else float(roll < expected + drawn / 2)


def evaluate(strength: float, choose: Choice, precision: float, seed: int) -> Outcome:
    rng = random.Random(seed)
    rated = {game: {n: ratings.of_levels(game)[n] for n in MIXED_LEVELS} for game in SUITE.games}
    truth = {game: rng.gauss(strength * rated[game]["level-5"], DEVIATION) for game in rated}
    seen = {game: levels.Evidence(rated[game]["level-5"]) for game in rated}
    for number in range(MOST_ROUNDS):
        for game, known in seen.items():
            opponent = choose(known, rated[game], number)
            leads = (truth[game] - opponent + edge for edge in (FIRST_MOVE, -FIRST_MOVE))
            score = fmean(points(lead, DRAWS.get(game, 0), rng) for lead in leads)
            seen[game] = levels.Evidence(
                known.best, [*known.deals, levels.DealResult(opponent, score, 2)]
            )
        if levels.is_precise(seen, precision):
            break
    rating, margin = levels.overall(seen)
    error = rating - fmean(truth.values())
    return Outcome(2 * len(seen) * (number + 1), error, abs(error) <= margin)
