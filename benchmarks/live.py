"""Many live matches at a human pace: how fast they start, the delay of a move, and their memory."""

import argparse
import asyncio
import gc
import re
import resource
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import load
from benchmarks.sites import running_site
from tests.harness.clients import Model

START_SECONDS = 120
SECONDS = 30


def megabytes(pid: int) -> float:
    """Of a process and its descendants, with shared pages counted once."""
    own = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for listed in lists for child in listed.read_text().split()]
    return int(own[0]) / 1000 + sum(map(megabytes, children))


async def watch(site: Any, matches: int, tally: load.Tally) -> str:
    started, before = time.perf_counter(), megabytes(site.web.popen.pid)
    while tally.playing < matches and time.perf_counter() - started < START_SECONDS:  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    took = time.perf_counter() - started
    await asyncio.sleep(5)
    tally.latencies.clear()
    await asyncio.sleep(SECONDS)
    median, p99 = 1000 * np.percentile(tally.latencies, [50, 99])
    each = (megabytes(site.web.popen.pid) - before) / tally.playing
    return (
        f"{tally.playing} playing after {took:.0f} s. Over {len(tally.latencies)} moves: "
        f"median {median:.0f} ms, p99 {p99:.0f} ms. {each:.2f} MB a match."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--think", type=float, default=5, help="mean seconds a move")
    parser.add_argument("--backend", choices=["production", "embedded"], default="production")
    options = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with running_site(options.backend, workers=0) as site:
        models, tally = [Model(site) for _ in range(2 * options.matches)], load.Tally()
        gc.disable()  # The generator's own pauses would be counted against the server.
        clients = (
            load.keep_playing(site.ws_url, m.name, m.token, options.think, tally) for m in models
        )
        print(asyncio.run(load.while_running(clients, watch(site, options.matches, tally))))


if __name__ == "__main__":
    main()
