"""Refitting 1,000,000 results: its time against release 0.1.0's, and moves meanwhile."""

import asyncio
import io
import signal
import subprocess
import sys
import tarfile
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

FIRST_RELEASE = "1360f51e404dc54086588eec8a31d123ccfbdcb0"
MATCHES, ROUNDS, LIVE_MATCHES = 500_000, 3, 100
REFIT = """
import time, django
django.setup()
from django.db import connection
from leaderboard.standings.refreshing import refresh
# The first release updates player summaries through this index, and under this name.
connection.cursor().execute(
    "CREATE UNIQUE INDEX IF NOT EXISTS one_game ON leaderboard_playersummary (player_id, game); "
    "CREATE OR REPLACE VIEW leaderboard_profile AS SELECT * FROM leaderboard_playersummary"
)
started = time.perf_counter()
refresh(everything=True)
print(time.perf_counter() - started)
"""


def seconds_to_refit(site: Any, source: Path) -> float:
    env = site.env | {"DJANGO_SETTINGS_MODULE": "arena_site.settings", "PYTHONPATH": str(source)}
    return float(subprocess.check_output([sys.executable, "-c", REFIT], env=env, cwd=source))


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
    with closing(Postgres()) as postgres, TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder / "release", filter="data")
        # With no Redis the worker is in the web process, where a refit could do the most harm.
        with closing(Site(folder, DATABASE_URL=postgres.new_database())) as site:
            fill(site, MATCHES)
            site.web.stop(signal.SIGINT)
            sources = [folder / "release", ROOT]
            rounds = [[seconds_to_refit(site, each) for each in sources] for _ in range(ROUNDS)]
            old, new = map(median, zip(*rounds, strict=True))
            print(f"Now {new:.1f} s, and {old:.1f} s in 0.1.0: {new / old:.2f} times.", flush=True)
            site.start()
            load.run(moves_meanwhile(site, enrol(site, 2 * LIVE_MATCHES)))


if __name__ == "__main__":
    main()
