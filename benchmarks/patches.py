"""What each of our changes to the platform buys. One site does without each of them in turn."""

import asyncio
import sys
import time
from collections import defaultdict
from statistics import median
from typing import Any

from benchmarks import load
from benchmarks.sites import cpu_by_part
from benchmarks.stock_parts import NAMES, TURN_SECONDS, name_at
from tests.harness.standalone import enrol, running_site

MATCHES, THINK_SECONDS = 3000, 15
ROUNDS = 8
SETTLE_SECONDS = 0.15


async def measure(site: Any, names: list[str]) -> None:
    crowd = load.Crowd(THINK_SECONDS, staggered=True)
    delays, seconds = defaultdict[str, list[float]](list), defaultdict(list)

    def cpu() -> float:
        return sum(cpu_by_part(site).values())

    async with load.running(crowd.clients(site.ws_url, names)):
        await crowd.all_playing(len(names), 300)
        await asyncio.sleep(THINK_SECONDS)
        for _ in range(ROUNDS * len(NAMES)):
            await asyncio.sleep(TURN_SECONDS - time.time() % TURN_SECONDS + SETTLE_SECONDS)
            name, before = name_at(time.time()), cpu()
            moves = await crowd.sample(TURN_SECONDS - 2 * SETTLE_SECONDS)
            delays[name] += moves
            seconds[name].append((cpu() - before) / len(moves))
    print("| Without | CPU a move | p99 |\n|---|---|---|")
    for name in NAMES:
        ratio = median(seconds[name]) / median(seconds[NAMES[0]])
        print(f"| {name} | {ratio:.2f} times | {load.p99(delays[name]):.0f} ms |")


def main() -> None:
    program = [sys.executable, "-m", "benchmarks.stock_parts"]
    with running_site("production", workers=0, program=program) as site:
        load.run(measure(site, enrol(site, 2 * MATCHES)))


if __name__ == "__main__":
    main()
