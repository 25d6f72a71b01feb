"""Committed moves a second with 50 matches flat out, beside the textbook move path.

With --thread-pools, it compares our `Executor` with the standard `ThreadPoolExecutor` instead.
"""

import argparse
import asyncio
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from benchmarks import load
from benchmarks.sites import cpu_seconds
from tests.harness.services import eventually, free_port, is_listening
from tests.harness.standalone import enrol, running_site

MATCHES = 50
_ARENA_ON_THE_STANDARD_POOL = """
import asyncio, functools
from concurrent.futures import ThreadPoolExecutor
from arena_lib import threads
from arena_site.cli import main

def runner(pool):
    def run(work, *args, **kwargs):
        job = functools.partial(work, *args, **kwargs)
        return asyncio.get_running_loop().run_in_executor(pool, job)
    return run

for ours in (threads.playing, threads.queueing, threads.upkeep):
    ours.run = runner(ThreadPoolExecutor(ours._unstarted))
main()
"""


@contextmanager
def textbook_server() -> Iterator[str]:
    with running_site("production", workers=0) as site:
        site.web.stop()  # It was started only to make the tables.
        port = free_port()
        daphne = [sys.executable, "-m", "daphne", "-v0", "-p", str(port)]
        env = site.env | {"DJANGO_SETTINGS_MODULE": "arena_site.settings"}
        with subprocess.Popen([*daphne, "benchmarks.textbook:application"], env=env) as server:
            try:
                eventually(lambda: is_listening(port))
                yield f"ws://127.0.0.1:{port}"
            finally:
                server.kill()


async def measure(textbook: str, production: Any, embedded: Any) -> None:
    async def seat(match: int, number: int) -> None:
        await asyncio.sleep(2 * (number == 0))  # Seat 0 starts the match, so it comes second.
        await crowds["Textbook"].take_seat(f"{textbook}/{match}/{number}", match)

    crowds = {
        "Textbook": load.Crowd(),
        "Postgres": load.Crowd(keeps_lobby=True),
        "Postgres, with a new queue socket for each match": load.Crowd(),
        "Embedded": load.Crowd(keeps_lobby=True),
    }
    sites = [*production, embedded]
    clients = [seat(match, number) for match in range(MATCHES) for number in (0, 1)]
    for crowd, site in zip(list(crowds.values())[1:], sites, strict=True):
        clients += crowd.clients(site.ws_url, enrol(site, 2 * MATCHES))
    async with load.running(clients):
        rates = await load.rates_in_turn(list(crowds.values()))
    for name, rate in zip(crowds, rates, strict=True):
        print(f"{name}: {rate:.0f} moves a second, {rate / rates[0]:.2f} times the textbook.")


async def measure_pools(sites: dict[str, Any]) -> None:
    crowds = [load.Crowd(keeps_lobby=True) for _ in sites]
    clients = []
    for crowd, site in zip(crowds, sites.values(), strict=True):
        clients += crowd.clients(site.ws_url, enrol(site, 2 * MATCHES))
    before = [cpu_seconds(site.web.popen.pid) for site in sites.values()]
    async with load.running(clients):
        rates = await load.rates_in_turn(crowds, rounds=20, seconds=1)
    for (name, site), crowd, rate, start in zip(sites.items(), crowds, rates, before, strict=True):
        cpu = 1000 * (cpu_seconds(site.web.popen.pid) - start) / crowd.moves
        print(f"{name}: {rate:.0f} moves a second, {cpu:.2f} ms of the web process's CPU a move.")


def compare_thread_pools() -> None:
    pools = {
        "Executor": {},
        "ThreadPoolExecutor": {"program": [sys.executable, "-c", _ARENA_ON_THE_STANDARD_POOL]},
    }
    for backend in ("production", "embedded"):
        with ExitStack() as cleanup:
            sites = {
                f"{backend}, {name}": cleanup.enter_context(running_site(backend, workers=0, **how))
                for name, how in pools.items()
            }
            load.run(measure_pools(sites))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--thread-pools", action="store_true")
    if parser.parse_args().thread_pools:
        compare_thread_pools()
        return
    with (
        textbook_server() as textbook,
        running_site("production", workers=0) as one,
        running_site("production", workers=0) as other,
        running_site("embedded") as embedded,
    ):
        load.run(measure(textbook, (one, other), embedded))


if __name__ == "__main__":
    main()
