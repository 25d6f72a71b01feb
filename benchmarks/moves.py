"""Committed moves a second with 50 matches flat out, beside the textbook move path."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks import load
from tests.harness.services import eventually, free_port, is_listening
from tests.harness.standalone import enrol, running_site

MATCHES = 50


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


def main() -> None:
    with (
        textbook_server() as textbook,
        running_site("production", workers=0) as one,
        running_site("production", workers=0) as other,
        running_site("embedded") as embedded,
    ):
        load.run(measure(textbook, (one, other), embedded))


if __name__ == "__main__":
    main()
