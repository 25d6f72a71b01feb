"""Live matches of Chess, Poker and Mafia, with long replies and a third of the seats hosted."""

import argparse
import asyncio
import os
import sys
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, ExitStack
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks import load, stand_ins
from benchmarks.mixed_crowd import GAMES, TURN_SECONDS, MixedCrowd
from benchmarks.sites import cpu_by_part, megabytes, profile
from tests.harness.faults.audit import query
from tests.harness.standalone import running_site

SECONDS = 40
"""How long each site is measured."""
LEAST_RAMP_SECONDS = 30
"""The shortest warm-up. Hosted models take one seat a second, so matches need a while to fill."""

_STAMPS = r"""
    SELECT m.match_id, p.kind, regexp_match(left(reply, 99), 'seen (\S+) sent (\S+) ')
    FROM matches_move m JOIN matches_seat s ON s.match_id = m.match_id AND s.number = m.seat
    JOIN agents_player p ON p.id = player_id ORDER BY m.match_id, m.number
"""
_OPEN = """
    SELECT count(DISTINCT match_id), count(*), count(*) FILTER (WHERE kind = 'hosted')
    FROM matches_seat JOIN agents_player p ON p.id = player_id WHERE ended_at IS NULL
"""
_FAULTS = """
    SELECT (SELECT count(*) FROM matches_move WHERE invalid <> ''),
        (SELECT count(*) FROM matches_match WHERE status = 'void' OR NOT is_clean)
"""


def report(site: Any, start: float, end: float, used: dict[str, float]) -> float:
    """Print the delays of the moves that were sent in that time, and return the CPU for each."""
    delays, stamps = defaultdict(list), query(site, _STAMPS)
    for (match, mover, stamp), (same, next_up, next_stamp) in pairwise(stamps):
        if match == same and start <= float(stamp[1]) < end:
            for kind in ("All", f"From {mover} to {next_up}"):
                delays[kind].append(1000 * (float(next_stamp[0]) - float(stamp[1])))
    for kind, each in sorted(delays.items()):
        print(f"{kind}: {load.summary(each)}.")
    moves, generator = sum(start <= float(stamp[1]) < end for *_, stamp in stamps), used.pop("load")
    print(f"{profile(used, moves)}. The load generator takes {1000 * generator / moves:.2f} more.")
    print("{} invalid moves, and {} matches void or left.".format(*query(site, _FAULTS)[0]))
    return sum(used.values()) / moves


def _cpu(site: Any) -> Counter[str]:
    return Counter(cpu_by_part(site) | {"load": time.process_time()})


async def _cpu_in_turns(sites: list[Any], start: float) -> list[dict[str, float]]:
    """Return the CPU seconds that each site's parts used during that site's turns."""
    used = [Counter[str]() for _ in sites]
    length = TURN_SECONDS if len(sites) > 1 else SECONDS
    await asyncio.sleep(start - time.time())
    for turn in range(len(sites) * SECONDS // length):
        at = turn % len(sites)
        used[at].subtract(await asyncio.to_thread(_cpu, sites[at]))
        await asyncio.sleep(start + (turn + 1) * length - time.time())
        used[at].update(await asyncio.to_thread(_cpu, sites[at]))
    return list(map(dict, used))


async def measure(sites: list[Any], options: argparse.Namespace) -> None:
    crowds = [MixedCrowd(options.think, options.paid) for _ in sites]
    ramp = max(LEAST_RAMP_SECONDS, 6 * options.think)
    async with AsyncExitStack() as stack:
        clients = []
        for site, crowd in zip(sites, crowds, strict=True):
            url = await stack.enter_async_context(stand_ins.serving(crowd.answer))
            names = await asyncio.to_thread(crowd.register, site, options.matches, url)
            clients += [
                crowd.keep_playing(site.ws_url, name, game, 0.6 * ramp)
                for game in GAMES
                for name in names[game]
            ]
        start = time.time() + ramp
        for at, crowd in enumerate(crowds):
            crowd.turns = start, at, len(sites)
        await stack.enter_async_context(load.running(clients))
        used, end = await _cpu_in_turns(sites, start), time.time()
        sizes = [(query(site, _OPEN)[0], megabytes(site.web.popen.pid)) for site in sites]
        for crowd in crowds:
            crowd.turns = end, 0, 1
        await asyncio.sleep(1.6 * options.think)  # Until the next replies are stored.
    costs = []
    for name, site, own, (counts, memory) in zip(("This", "The other"), sites, used, sizes):  # noqa: B905
        print(name, "checkout: {:,} matches with {:,} seats, {:,} of them hosted.".format(*counts))
        print(f"The web process and its referees hold {memory:.0f} MB.")
        costs.append(report(site, start, end, own))
    if len(costs) > 1:
        print(f"A move takes {costs[0] / costs[1]:.2f} times the other checkout's CPU.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--think", type=float, default=20, help="seconds for a move")
    parser.add_argument("--paid", action="store_true", help="give the models keys and budgets")
    parser.add_argument("--against", type=Path, help="another checkout, to take turns with")
    options = parser.parse_args()
    settings = {"ARENA_ALLOW_PRIVATE_ENDPOINTS": "on", "ARENA_MAX_MATCHES": 2 * options.matches}
    with ExitStack() as stack:
        sites = [stack.enter_context(running_site("production", **settings))]
        if other := options.against and options.against.resolve():
            path = os.pathsep.join([str(other), str(other / "games")])
            settings |= {"PYTHONPATH": path, "program": [sys.executable, "-P", "-m", "arena_site"]}
            sites += [stack.enter_context(running_site("production", **settings))]
        load.run(measure(sites, options))


if __name__ == "__main__":
    main()
