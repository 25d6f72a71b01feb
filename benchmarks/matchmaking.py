"""Our pairing beside TextArena's rule, on simulated players whose true skill is known.

Players queue, play a two-seat match, rest and queue again, until each has had MATCHES on average.
There are no house players. Both rules get the same seeds.
"""

import argparse
import heapq
import random
from collections.abc import Callable
from itertools import combinations
from statistics import correlation, fmean, stdev

import numpy as np

from leaderboard.maths.skill import BETA, Skill, rate
from matches.matchmaking.pairing import Entry, pair

MATCHES = 30
MATCH_SECONDS = (20, 100)
SCENARIOS = {
    "8 players, no rest": (8, 0),
    "40 players, no rest": (40, 0),
    "40, resting 60 s": (40, 60),
}

Rule = Callable[[list[Entry], random.Random], list[list[Entry]]]


def ours(waiting: list[Entry], rng: random.Random) -> list[list[Entry]]:
    return [group.entries for group in pair(waiting, {"game": 2}, lambda *_: [], rng)]


def baseline(waiting: list[Entry], rng: random.Random) -> list[list[Entry]]:
    """Pair players by TextArena's rule.

    Each second, each pair meets with chance max(1e-5, T * (1 - |gap| / 20)^3).
    """
    pairs: list[list[Entry]] = []
    for one, other in combinations(rng.sample(waiting, len(waiting)), 2):
        gap = abs(one.skills["game"].mu - other.skills["game"].mu)
        chance = max(1e-5, (1 + 0.01 * max(one.waited, other.waited)) * (1 - gap / 20) ** 3)
        if not any(one in made or other in made for made in pairs) and rng.random() < chance:
            pairs.append([one, other])
    return pairs


def simulate(rule: Rule, players: int, rest: float, seed: int) -> tuple[list[float], float]:
    """Simulate a rule, and return every wait and the ratings' rank correlation with true skill."""
    rng = random.Random(seed)
    truth = [rng.gauss(25, 25 / 3) for _ in range(players)]
    skills = [Skill()] * players
    arrivals = sorted((rng.uniform(0, 60), player) for player in range(players))
    runs: list[dict[int, int]] = [{} for _ in range(players)]
    since: dict[int, float] = {}
    waits: list[float] = []
    now = 0.0
    while len(waits) < MATCHES * players:
        if rule is baseline:
            now = int(max(now, arrivals[0][0] if len(since) < 2 else now)) + 1
        else:  # As in the server: when a ticket arrives, and five times a second.
            now = min(
                now + 0.2 if len(since) > 1 else np.inf, arrivals[0][0] if arrivals else np.inf
            )
        while arrivals and arrivals[0][0] <= now:
            arrived, player = heapq.heappop(arrivals)
            since[player] = arrived
        waiting = [
            Entry(p, p, {"game": skills[p]}, now - start, just_met=runs[p])
            for p, start in since.items()
        ]
        for group in rule(waiting, rng):
            winner, loser = sorted(
                (entry.player for entry in group), key=lambda p: -rng.gauss(truth[p], BETA)
            )
            (skills[winner],), (skills[loser],) = rate([[skills[winner]], [skills[loser]]], [0, 1])
            end = now + rng.uniform(*MATCH_SECONDS)
            for player, other in ((winner, loser), (loser, winner)):
                runs[player] = {other: runs[player].get(other, 0) + 1}
                waits.append(now - since.pop(player))
                pause = rng.expovariate(1 / rest) if rest else rng.uniform(0, 0.5)
                heapq.heappush(arrivals, (end + pause, player))
    ranks = [np.argsort(np.argsort(each)).tolist() for each in (truth, [s.mu for s in skills])]
    return waits + [now - start for start in since.values()], correlation(*ranks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds = range(parser.parse_args().seeds)
    print("| Scenario | Rule | Median wait | p99 wait | Rank correlation |\n|---|---|---|---|---|")
    for name, (players, rest) in SCENARIOS.items():
        for rule in (baseline, ours):
            runs = [simulate(rule, players, rest, seed) for seed in seeds]
            median, p99 = np.percentile([wait for waits, _ in runs for wait in waits], [50, 99])
            rhos = [rho for _, rho in runs]
            rho = f"{fmean(rhos):.3f} ± {1.96 * stdev(rhos) / len(rhos) ** 0.5:.3f}"
            print(
                f"| {name} | {rule.__name__} | {median:.2f} s | {p99:.1f} s | {rho} |", flush=True
            )


if __name__ == "__main__":
    main()
