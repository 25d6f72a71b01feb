"""Many live matches at a model's pace: how fast they start, a move's delay, and their memory."""

import argparse
import asyncio
import time
from typing import Any

from benchmarks import load
from benchmarks.sites import enrol, megabytes, running_site

EARLIER_MATCHES = 20
SECONDS = 60


async def measure(site: Any, early_names: list[str], names: list[str], think: float) -> None:
    earlier, crowd = load.Crowd(0.5, load.LONG_GAME), load.Crowd(think, staggered=True)
    async with load.running(earlier.clients(site.ws_url, early_names)):
        await earlier.all_playing(len(early_names))
        await earlier.sample(2)
        earlier.delays.clear()
        started, before = time.perf_counter(), megabytes(site.web.popen.pid)
        async with load.running(crowd.clients(site.ws_url, names)):
            await crowd.all_playing(len(names))
            print(f"{len(names):,} tickets all playing in {time.perf_counter() - started:.1f} s.")
            print(f"Earlier matches meanwhile: {load.summary(earlier.delays)}.")
            await asyncio.sleep(think)
            print(f"A move every {think:g} s: {load.summary(await crowd.sample(SECONDS))}.")
            each = (megabytes(site.web.popen.pid) - before) / (len(names) / 2)
            print(f"Memory: {before:.0f} MB, and {each:.2f} MB for each further match.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--think", type=float, default=5, help="mean seconds a move")
    parser.add_argument("--backend", choices=["production", "embedded"], default="production")
    options = parser.parse_args()
    with running_site(options.backend, workers=0) as site:
        names = enrol(site, 2 * EARLIER_MATCHES), enrol(site, 2 * options.matches)
        load.run(measure(site, *names, options.think))


if __name__ == "__main__":
    main()
