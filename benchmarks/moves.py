"""Committed moves a second with 50 matches flat out, beside the textbook move path."""

import asyncio
import gc
import subprocess
import sys
from typing import Any

from benchmarks import load
from benchmarks.sites import running_site
from tests.harness.clients import Model
from tests.harness.services import eventually, free_port, is_listening

MATCHES = 50
WARM_UP_SECONDS = 5
SECONDS = 15


async def rate_of(tally: load.Tally) -> float:
    await asyncio.sleep(WARM_UP_SECONDS)
    before = tally.moves
    await asyncio.sleep(SECONDS)
    return (tally.moves - before) / SECONDS


def ours(site: Any) -> float:
    models, tally = [Model(site) for _ in range(2 * MATCHES)], load.Tally()
    clients = (load.keep_playing(site.ws_url, m.name, m.token, 0, tally) for m in models)
    return float(asyncio.run(load.while_running(clients, rate_of(tally))))


def textbook(site: Any) -> float:
    site.web.stop()
    port, tally = free_port(), load.Tally()
    command = [
        sys.executable,
        "-m",
        "daphne",
        "-v0",
        "-p",
        str(port),
        "benchmarks.textbook:application",
    ]

    async def seat(match: int, number: int) -> None:
        await asyncio.sleep(2 * (number == 0))  # Seat 0 starts the match, so it comes second.
        await load.take_seat(f"ws://127.0.0.1:{port}/{match}/{number}", match, 0, tally)

    with subprocess.Popen(
        command, env=site.env | {"DJANGO_SETTINGS_MODULE": "arena_site.settings"}
    ) as server:
        try:
            eventually(lambda: is_listening(port))
            clients = (seat(10**9 + match, number) for match in range(MATCHES) for number in (0, 1))
            return float(asyncio.run(load.while_running(clients, rate_of(tally))))
        finally:
            server.kill()


def main() -> None:
    gc.disable()  # The generator's own pauses would be counted against the server.
    with running_site("production", workers=0) as site:
        lean, baseline = ours(site), textbook(site)
    print(f"Postgres: {lean:.0f} moves/s; textbook {baseline:.0f}; {lean / baseline:.1f} times.")
    with running_site("embedded") as site:
        print(f"Embedded: {ours(site):.0f} moves/s.")


if __name__ == "__main__":
    main()
