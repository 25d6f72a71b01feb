"""The most live matches that one web process holds at a move every 20 s."""

import argparse
import asyncio
from contextlib import AsyncExitStack
from typing import Any

from benchmarks import load
from benchmarks.sites import cpu_seconds, megabytes
from tests.harness.standalone import enrol, running_site

THINK_SECONDS = 20
SECONDS = 40
HELD_MS = 100
"""The server sustains a number of matches if the p99 of a move's delay stays under this."""


async def measure(site: Any, names: list[str], step: int) -> None:
    crowd, web, seated = load.Crowd(THINK_SECONDS, staggered=True), site.web.popen.pid, 0
    print("| Matches | Delay | Web process's CPU | Memory |\n|---|---|---|---|")
    async with AsyncExitStack() as clients:
        while seated < len(names):
            new = names[seated : seated + 2 * step]
            await clients.enter_async_context(load.running(crowd.clients(site.ws_url, new)))
            await crowd.all_playing(seated := seated + len(new))
            await asyncio.sleep(THINK_SECONDS / 2)
            before, delays = cpu_seconds(web), await crowd.sample(SECONDS)
            busy, memory = (cpu_seconds(web) - before) / SECONDS, megabytes(web)
            row = f"| {seated // 2:,} | {load.summary(delays)} | {busy:.0%} | {memory:.0f} MB |"
            print(row, flush=True)
            if load.p99(delays) > HELD_MS:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--step", type=int, default=1500, help="matches added at a time")
    parser.add_argument("--most", type=int, default=9000, help="each takes two open files")
    parser.add_argument("--backend", choices=["production", "embedded"], default="production")
    options = parser.parse_args()
    with running_site(options.backend, workers=0, ARENA_MAX_MATCHES=2 * options.most) as site:
        load.run(measure(site, enrol(site, 2 * options.most), options.step))


if __name__ == "__main__":
    main()
