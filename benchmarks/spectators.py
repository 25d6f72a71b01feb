"""What 500 spectators on one match cost its players, and the players of other matches."""

import asyncio
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from benchmarks import load
from tests.harness.standalone import enrol, running_site

SPECTATORS = 500
OTHER_MATCHES = 100
ROUNDS = 6
SECONDS = 15
SETTLE_SECONDS = 3


def watch(url: str) -> int:
    """Watch a match with all the spectators, and return how many frames they received.

    Run it in a process of its own, so that reading frames does not delay the players' clients.
    """
    frames = 0

    async def spectator() -> None:
        nonlocal frames
        async with load.dial(url) as socket:
            async for _ in socket:
                frames += 1

    async def audience() -> None:
        async with load.running(spectator() for _ in range(SPECTATORS)):
            await asyncio.sleep(SETTLE_SECONDS + SECONDS)

    load.run(audience())
    return frames


async def measure(site: Any, pair: list[str], rest: list[str], pool: ProcessPoolExecutor) -> None:
    crowds = {
        "The watched match": load.Crowd(0.2, load.LONG_GAME),
        "Other matches": load.Crowd(5, staggered=True),
    }
    watched, others = crowds.values()
    delays: dict[tuple[str, bool], list[float]] = {
        (c, w): [] for c in crowds for w in (False, True)
    }
    frames = 0
    async with load.running(others.clients(site.ws_url, rest)):
        for _ in range(ROUNDS):
            watched.playing.clear()
            async with load.running(watched.clients(site.ws_url, pair)):  # A new match each round.
                await watched.all_playing(2)
                for with_audience in (False, True):
                    url = f"{site.ws_url}/matches/{watched.match_id}/watch"
                    audience = pool.submit(watch, url) if with_audience else None
                    await asyncio.sleep(SETTLE_SECONDS)
                    found = await asyncio.gather(*(c.sample(SECONDS) for c in crowds.values()))
                    for name, sample in zip(crowds, found, strict=True):
                        delays[name, with_audience] += sample
                    frames += await asyncio.wrap_future(audience) if audience else 0
    print(f"Each spectator got {frames / SPECTATORS:.0f} frames.")
    for name in crowds:
        alone, amid = delays[name, False], delays[name, True]
        print(f"{name}: p99 {load.p99(amid) / load.p99(alone):.2f} times.")
        print(f"  Without: {load.summary(alone)}.\n  With: {load.summary(amid)}.")


def main() -> None:
    with (
        running_site("production", workers=0) as site,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        pool.submit(int).result()  # Start the worker process now.
        load.run(measure(site, enrol(site, 2), enrol(site, 2 * OTHER_MATCHES), pool))


if __name__ == "__main__":
    main()
