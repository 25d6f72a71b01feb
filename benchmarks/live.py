"""Many live matches at a model's pace: how fast they start, a move's delay, and their memory."""

import argparse
import asyncio
import os
import time
from pathlib import Path
from typing import Any

from benchmarks import load
from benchmarks.sites import cpu_seconds, megabytes
from tests.harness.standalone import enrol, running_site

EARLIER_MATCHES = 20
SECONDS = 60


def flush_times(folder: Path) -> list[float]:
    """Return disk flush times in ms. A move is acknowledged after a flush, so it is no faster."""
    times, end = [], time.perf_counter() + SECONDS
    with open(folder / "probe", "wb", buffering=0) as probe:
        while (started := time.perf_counter()) < end:
            os.pwrite(probe.fileno(), bytes(8192), 0)
            os.fdatasync(probe.fileno())
            times.append(1000 * (time.perf_counter() - started))
            time.sleep(0.05)
    return times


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
            used = cpu_seconds(site.web.popen.pid)
            disk = asyncio.to_thread(flush_times, site.folder)
            delays, flushes = await asyncio.gather(crowd.sample(SECONDS), disk)
            busy = (cpu_seconds(site.web.popen.pid) - used) / SECONDS
            print(f"A move every {think:g} s: {load.summary(delays)}. Web process: {busy:.0%} CPU.")
            print(f"The disk alone: p99 {load.p99(flushes):.0f} ms, slowest {max(flushes):.0f} ms.")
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
