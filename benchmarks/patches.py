"""What each of our changes to the platform buys. One site does without each of them in turn."""

import argparse
import sys
import time
from collections import defaultdict
from typing import Any

from benchmarks import load
from benchmarks.generators import Generators, generators, processes_for
from benchmarks.sites import cpu_by_part
from benchmarks.stock_parts import NAMES, START, TURN_SECONDS, name_at
from tests.harness.standalone import enrol, running_site

ROUNDS = 14
SETTLE_SECONDS = 0.15


def measure(site: Any, crowd: Generators) -> None:
    delays, seconds = (defaultdict[str, list[float]](list) for _ in range(2))

    def cpu() -> float:
        return sum(cpu_by_part(site).values())

    while min(len(seconds[name]) for name in NAMES) < ROUNDS:
        time.sleep(TURN_SECONDS - time.time() % TURN_SECONDS + SETTLE_SECONDS)
        name, before = name_at(time.time()), cpu()
        moves = crowd.sample(TURN_SECONDS - 3 * SETTLE_SECONDS)
        delays[name] += moves
        seconds[name].append(cpu() - before)
    print("| Without | CPU a move | p99 |\n|---|---|---|")
    costs = {name: sum(seconds[name]) / len(delays[name]) for name in NAMES}
    for name in NAMES:
        ratio = costs[name] / costs[NAMES[0]]
        print(f"| {name} | {ratio:.2f} times | {load.p99(delays[name]):.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=3000)
    parser.add_argument("--think", type=float, default=15, help="seconds for a move")
    options = parser.parse_args()
    count, program = (
        processes_for(options.matches),
        [sys.executable, "-m", "benchmarks.stock_parts"],
    )
    sizes = {"workers": 0, "web_processes": count, "ARENA_MAX_MATCHES": 2 * options.matches}
    with running_site("production", program=program, **sizes) as site:
        names = enrol(site, 2 * options.matches)
        with generators(count, load.Crowd(options.think, staggered=True), site.ws_url) as crowd:
            crowd.add(names)
            time.sleep(options.think / 2)
            (site.folder / START).touch()
            measure(site, crowd)


if __name__ == "__main__":
    main()
