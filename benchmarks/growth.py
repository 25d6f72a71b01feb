"""Whether a move costs more late in a match, or on a site with a million stored matches."""

import os
import time
from statistics import median
from typing import Any

from benchmarks import load
from benchmarks.sites import fill
from tests.harness.clients import seated
from tests.harness.standalone import enrol, running_site

PAIRS = 10
STORED_MATCHES = 1_000_000
MOVES_EACH = 5
MATCHES = 50


def milliseconds(players: list[Any]) -> float:
    """Play one move, and time it until the opponent's observation."""
    started = time.perf_counter()
    players[0].move("[hold]")
    players[1].game.expect("observation")
    players.reverse()
    return 1000 * (time.perf_counter() - started)


def late_against_early(site: Any) -> None:
    """Print the time of a move late in a match and early in one.

    Moves 496 to 500 of one match alternate with moves 1 to 5 of another.
    """
    times = []
    for _ in range(PAIRS):
        young, old = seated(site, load.LONG_GAME), seated(site, load.LONG_GAME)
        for _ in range(495):
            milliseconds(old)
        times += [(milliseconds(young), milliseconds(old)) for _ in range(5)][1:]
        site.close_sockets()
    early, late = map(median, zip(*times, strict=True))
    print(f"Turn 500: {late:.2f} ms. Turn 5: {early:.2f} ms. {late / early:.2f} times.")


async def full_against_empty(sites: list[Any]) -> None:
    crowds = [load.Crowd(keeps_lobby=True) for _ in sites]
    clients = [
        client
        for crowd, site in zip(crowds, sites, strict=True)
        for client in crowd.clients(site.ws_url, enrol(site, 2 * MATCHES))
    ]
    async with load.running(clients):
        empty, full = await load.rates_in_turn(crowds)
    print(
        f"Moves a second with {STORED_MATCHES:,} stored matches: {full:.0f}. "
        f"With none: {empty:.0f}. A move costs {empty / full:.2f} times as much."
    )


def main() -> None:
    with running_site("production", workers=0) as site:
        late_against_early(site)
    with (
        running_site("production", workers=0) as full,
        running_site("production", workers=0) as empty,
    ):
        fill(full, STORED_MATCHES, MOVES_EACH)
        os.sync()
        load.run(full_against_empty([empty, full]))


if __name__ == "__main__":
    main()
