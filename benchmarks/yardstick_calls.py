"""The calls that tell two close players apart, against release 0.2.0, and whether intervals hold.

Playing each suite hundreds of times would take days. So each player plays a bank of real deals
against each level, and the suites then draw their deals from that bank. A player's true rating is
the one that a very long run on its bank gives.
"""

import argparse
import itertools
import random
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist, fmean, variance
from types import ModuleType
from typing import Any

from arena_games.bots import MIXED_LEVELS, ratings
from arena_games.yardstick import playing, rating, scoring
from arena_games.yardstick.playing import Player
from arena_games.yardstick.scoring import Record
from arena_games.yardstick.suites import DEFAULT, STANDARD, Deal, Suite
from benchmarks import flawed_players as players

RELEASE = "61cf64fadc20e7942ccf84346d22b4e4403fa170"
PAIRS = {
    "random slips": (players.slipping(0.35), players.slipping(0.2)),
    "a shallow search": (players.shallow(30, 2), players.shallow(120, 4)),
    "a blind spot": (players.blind(0.35), players.blind(0.2)),
}
BANKED = {"Chess-v0": 24, "Othello-v0": 30, "ConnectFour-v0": 40, "PigDice-v0": 40}
BANKED |= {"LiarsDice-v0": 60, "SimpleNegotiation-v0": 60, "Mastermind-v0": 50, "Countdown-v0": 50}
"""About how many deals of each game a player banks. The other games are quick, and have 300."""
OLD_ROUNDS, LONG_RUN = 10, 15
POWER = (NormalDist().inv_cdf(0.975) + NormalDist().inv_cdf(0.9)) ** 2


class Bank:
    """A store of one player's played deals, from which simulated runs draw.

    While it is open, it grows where it is drawn from most.
    """

    def __init__(self, player: Player, scale: float, runs: int) -> None:
        self.player, self._scale, self._runs, self.is_open = player, scale, runs, True
        self._deals: dict[tuple[str, str], list[list[Record]]] = defaultdict(list)
        self._drawn, self._numbers = Counter[tuple[str, str]](), itertools.count()

    def draw(self, game: str, opponent: str, rng: random.Random) -> list[Record]:
        banked, suite = self._deals[game, opponent], STANDARD[DEFAULT]
        self._drawn[game, opponent] += self.is_open
        in_a_run = OLD_ROUNDS * (game in STANDARD["adaptive"].games)
        in_a_run += suite.deals_of(game) * (game in suite.games)
        share = self._drawn[game, opponent] / (self._runs * in_a_run)
        while len(banked) < max(2, share * self._scale * BANKED.get(game, 300)):
            deal = Deal(game, next(self._numbers), opponent)
            banked.append(playing.play_deals(suite, [deal], self.player, 0, with_regret=False))
        name = str(rng.random())
        return [replace(each, deal=name) for each in rng.choice(banked)]


@dataclass(frozen=True)
class Outcome:
    value: float
    calls: int
    low: float = 0
    high: float = 0


def of_today(suite: Suite, bank: Bank, rng: random.Random) -> Outcome:
    records, played = list[Record](), Counter[str]()
    while deals := suite.next_deals(played, seen := scoring.evidence(suite, records)):
        played.update(deal.game for deal in deals)
        records += [each for deal in deals for each in bank.draw(deal.game, deal.opponent, rng)]
    found = rating.mean_of([each.rating for each in seen.values()])
    return Outcome(found.value, sum(each.replies for each in records), found.low, found.high)


@cache
def old_scoring() -> Any:
    path = f"{RELEASE}:tournaments/analysis/levels.py"
    source = subprocess.run(["git", "show", path], capture_output=True, check=True).stdout
    source = source.replace(b"leaderboard.maths.skill", rating.__name__.encode())  # For Z_95.
    exec(source, vars(module := ModuleType(__name__)))
    return module


def of_the_release(bank: Bank, rng: random.Random) -> Outcome:
    old, seen, calls = old_scoring(), {}, 0
    for game in STANDARD["adaptive"].games:
        rated = {level: ratings.of_levels(game)[level] for level in MIXED_LEVELS}
        known = old.Evidence(rated["level-5"])
        for _ in range(OLD_ROUNDS):
            deal = bank.draw(game, level := known.most_telling(rated), rng)
            calls += sum(each.replies for each in deal)
            result = old.Deal(rated[level], fmean(each.points for each in deal), len(deal))
            known = old.Evidence(known.best, [*known.deals, result])
        seen[game] = known
    return Outcome(old.overall(seen)[0], calls)


def of_positions(records: list[Record], size: int, rng: random.Random) -> Outcome:
    banked = [[deal for (deal,) in own.values()] for own in scoring.by_game(records).values()]
    drawn = [
        replace(e, deal=str(n)) for own in banked for n, e in enumerate(rng.choices(own, k=size))
    ]
    score = scoring.of_positions(drawn)["score"]
    return Outcome(score["value"], len(drawn), score["low"], score["high"])


def calls_needed(pair: list[list[Outcome]]) -> tuple[float, float]:
    """Return the gap between two players, and the calls for each that show it 9 times in 10."""
    weaker, stronger = ([each.value for each in own] for own in pair)
    gap, calls = fmean(stronger) - fmean(weaker), fmean(each.calls for own in pair for each in own)
    return gap, calls * POWER * (variance(weaker) + variance(stronger)) / gap**2


def measure(kind: str, options: argparse.Namespace) -> None:
    rng, runs, growing_runs = random.Random(kind), range(options.runs), options.runs // 4
    today, asking = (STANDARD[name].as_installed() for name in (DEFAULT, "positions"))
    found: dict[str, list[list[Outcome]]] = defaultdict(list)
    held: dict[str, list[bool]] = defaultdict(list)
    for choose in PAIRS[kind]:
        bank = Bank(players.as_player(choose, kind), options.scale, growing_runs)
        for _ in range(growing_runs):
            of_the_release(bank, rng)
            of_today(today, bank, rng)
        bank.is_open = False
        answers = playing.play(replace(asking, size=options.positions), bank.player, 0)
        found["0.2.0"].append([of_the_release(bank, rng) for _ in runs])
        found["matches"].append([of_today(today, bank, rng) for _ in runs])
        found["positions"].append([of_positions(answers, asking.size, rng) for _ in runs])
        truths = {
            "matches": of_today(replace(today, size=today.size * LONG_RUN), bank, rng).value,
            "positions": scoring.of_positions(answers)["score"]["value"],
        }
        for way, truth in truths.items():
            held[way] += [each.low <= truth <= each.high for each in found[way][-1]]
    for way, pair in found.items():
        gap, calls = calls_needed(pair)
        ratio = calls / calls_needed(found["0.2.0"])[1]
        coverage = f"{fmean(held[way]):.1%}" if held[way] else ""
        print(
            f"| {kind} | {way} | {gap:.3g} | {calls:,.0f} | {ratio:.2f} | {coverage} |", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(PAIRS), help=" or ".join(PAIRS))
    parser.add_argument("--runs", type=int, default=200, help="of each suite, for each player")
    parser.add_argument("--scale", type=float, default=1, help="of the banks of matches")
    parser.add_argument("--positions", type=int, default=40, help="banked in each game")
    options = parser.parse_args()
    print(
        "| Weakness | Suite | Gap | Calls | Against 0.2.0 | Coverage |\n|---|---|---|---|---|---|"
    )
    for kind in options.kinds:
        measure(kind, options)


if __name__ == "__main__":
    main()
