"""How often the interval of a difference holds the truth, for players of known strength.

Run it as a module to print the table of docs/reports.md.
"""

import math
import random
from statistics import NormalDist, fmean

from arena_games.bots import ratings
from arena_games.yardstick.rating import ABOVE_THE_TOP, FLOOR, DealResult, Evidence
from arena_games.yardstick.suites import STANDARD
from tournaments.analysis import differences

SUITE = STANDARD["adaptive"]
DEVIATION = 100
"""Of a player's rating in one game from its general strength, in Elo points."""
DRAWS = {"TicTacToe-v0": 0.5, "Chess-v0": 0.4, "Othello-v0": 0.1, "KuhnPoker-v0": 0.1}
"""The chance of a draw between equals."""
LUCK = 0.6
"""The part of a match's variance that its deal decides."""
_NORMAL = NormalDist()


def _expected(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def _deal(game, lead, deal, rng):
    """Return the mean of a deal's two matches. Its expectation is exactly that of the lead."""
    expected, dealt, points = _expected(lead), random.Random(deal), 0
    drawn = 2 * DRAWS.get(game, 0) * min(expected, 1 - expected)
    for _ in range(2):
        roll = _NORMAL.cdf(dealt.gauss(0, math.sqrt(LUCK)) + rng.gauss(0, math.sqrt(1 - LUCK)))
        points += 1 if roll < expected - drawn / 2 else 0.5 * (roll < expected + drawn / 2)
    return points / 2


def _estimate(unit, game, rating, deals, games, rng):
    """Return an estimate from these deals, and the value that it estimates."""
    rated = ratings.of_levels(game)
    if unit == "share":
        lead = rating - rated["reference"]
        scores = {deal: _deal(game, lead, deal, rng) for deal in deals}
        return differences.share(scores, len(deals), games), _expected(lead)
    met = [rated[SUITE.opponents[n % 6]] for n in range(len(deals))]
    played = [
        DealResult([level] * 2, [_deal(game, rating - level, deal, rng)] * 2)
        for level, deal in zip(met, deals, strict=True)
    ]
    on_the_scale = min(max(rating, FLOOR), rated["reference"] + ABOVE_THE_TOP)
    return differences.rating(Evidence(rated["reference"], played), deals), on_the_scale


def coverage(unit, games, size, paired, trials):
    """Return the share of intervals that hold the true difference, and their mean width."""
    rng, held, widths = random.Random(1), [], []
    for trial in range(trials):
        strengths, pairs, truths = [rng.uniform(0, 1.1)], [], []
        strengths.append(strengths[0] + rng.choice([0, 0, -0.1, -0.3]))
        for game in SUITE.games[:games]:
            best, knack, found = ratings.of_levels(game)["reference"], rng.gauss(0, DEVIATION), []
            for side, strength in enumerate(strengths):
                deals = [f"{trial} {game} {n} {paired or side}" for n in range(size)]
                found.append(_estimate(unit, game, strength * best + knack, deals, games, rng))
            pairs.append((found[0][0], found[1][0]))
            truths.append(found[0][1] - found[1][1])
        span = differences.between(pairs)
        held.append(span.low <= fmean(truths) <= span.high)
        widths.append(span.high - span.low)
    return fmean(held), fmean(widths)


if __name__ == "__main__":
    for unit in ("share", "elo"):
        for games, size in ((1, 6), (1, 50), (4, 2), (4, 6), (8, 10)):
            both = [coverage(unit, games, size, paired, 1000) for paired in (False, True)]
            print(
                unit, games, size, *(f"{held:.1%} {width:.3g}" for held, width in both), sep=" | "
            )
