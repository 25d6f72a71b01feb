"""Refitting 1,000,000 results: its time, and the delay of moves meanwhile."""

import asyncio
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import load
from benchmarks.sites import fill
from tests.harness.services import Postgres, children_of
from tests.harness.site import ROOT, Site
from tests.harness.standalone import enrol

MATCHES, ROUNDS, LIVE_MATCHES = 500_000, 3, 100
REFIT = """
import time, django
django.setup()
from leaderboard.standings.refreshing import refresh
started = time.perf_counter()
refresh(everything=True)
print(time.perf_counter() - started)
"""


def seconds_to_refit(site: Any) -> float:
    env = site.env | {"DJANGO_SETTINGS_MODULE": "arena_site.settings"}
    return float(subprocess.check_output([sys.executable, "-c", REFIT], env=env, cwd=ROOT))


def is_refitting(site: Any) -> bool:
    try:
        commands = [Path(f"/proc/{p}/cmdline").read_text() for p in children_of(site.web.popen.pid)]
    except OSError:
        return False
    return any("arena_lib.child_process" in command for command in commands)


async def moves_meanwhile(site: Any, names: list[str]) -> None:
    """Print the delays of moves during refits and between them.

    Matches keep ending, so the site refits by itself, and rests in between.
    """
    crowd, delays = load.Crowd(1, staggered=True), {True: list[float](), False: list[float]()}
    async with load.running(crowd.clients(site.ws_url, names)), asyncio.timeout(900):
        await crowd.all_playing(len(names))
        while min(map(len, delays.values())) < 3000:
            before, sample = is_refitting(site), await crowd.sample(0.5)
            delays[before or is_refitting(site)] += sample
    print(f"Moves during a refit: {load.summary(delays[True])}.")
    print(f"Moves in between: {load.summary(delays[False])}.")


def main() -> None:
    # With no Redis the worker is in the web process, where a refit could do the most harm.
    with (
        closing(Postgres()) as postgres,
        TemporaryDirectory() as folder,
        closing(Site(Path(folder), DATABASE_URL=postgres.new_database())) as site,
    ):
        fill(site, MATCHES)
        site.web.stop(signal.SIGINT)
        seconds = median(seconds_to_refit(site) for _ in range(ROUNDS))
        print(f"A refit takes {seconds:.1f} s.", flush=True)
        site.start()
        load.run(moves_meanwhile(site, enrol(site, 2 * LIVE_MATCHES)))


if __name__ == "__main__":
    main()
