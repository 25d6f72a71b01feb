"""Committed moves a second with 50 matches flat out, beside the textbook move path."""

import asyncio
import subprocess
import sys
from collections.abc import Coroutine, Iterable
from statistics import median
from typing import Any

from benchmarks import load
from benchmarks.sites import enrol, running_site
from tests.harness.services import eventually, free_port, is_listening

MATCHES = 50
ROUNDS = 3
WARM_UP_SECONDS = 4
SECONDS = 12


async def rate_of(crowd: load.Crowd, clients: Iterable[Coroutine[Any, Any, None]]) -> float:
    async with load.running(clients):
        await asyncio.sleep(WARM_UP_SECONDS)
        before = crowd.moves
        await asyncio.sleep(SECONDS)
        moves = crowd.moves - before
    return moves / SECONDS


def ours(site: Any, *, keeps_lobby: bool = True) -> float:
    crowd = load.Crowd(keeps_lobby=keeps_lobby)
    return load.run(rate_of(crowd, crowd.clients(site.ws_url, enrol(site, 2 * MATCHES))))


def textbook(site: Any) -> float:
    """On the site's database, with the site stopped."""
    site.web.stop()
    port, crowd = free_port(), load.Crowd()
    daphne = [sys.executable, "-m", "daphne", "-v0", "-p", str(port)]
    environment = site.env | {"DJANGO_SETTINGS_MODULE": "arena_site.settings"}

    async def seat(match: int, number: int) -> None:
        await asyncio.sleep(2 * (number == 0))  # Seat 0 starts the match, so it comes second.
        await crowd.take_seat(f"ws://127.0.0.1:{port}/{match}/{number}", match)

    with subprocess.Popen([*daphne, "benchmarks.textbook:application"], env=environment) as server:
        try:
            eventually(lambda: is_listening(port))
            clients = (seat(10**9 + match, number) for match in range(MATCHES) for number in (0, 1))
            return load.run(rate_of(crowd, clients))
        finally:
            server.kill()


def main() -> None:
    ratios = []
    for _ in range(ROUNDS):
        with running_site("production", workers=0) as site:
            lean, redialling, baseline = ours(site), ours(site, keeps_lobby=False), textbook(site)
        ratios.append((lean / baseline, redialling / baseline))
        print(f"Moves a second: {lean:.0f}; redialling {redialling:.0f}; textbook {baseline:.0f}.")
    kept, redialled = map(median, zip(*ratios, strict=True))
    print(f"Times the textbook, at the median: {kept:.2f}; redialling {redialled:.2f}.")
    with running_site("embedded") as site:
        print(f"Embedded: {ours(site):.0f} moves/s.")


if __name__ == "__main__":
    main()
