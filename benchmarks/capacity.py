"""The most live matches that the site holds at a move every 20 s, while a worker refits."""

import argparse
import time
from typing import Any

from benchmarks import load
from benchmarks.generators import Generators, generators, processes_for
from benchmarks.sites import cpu_by_part, cpu_seconds, megabytes, profile
from tests.harness.standalone import enrol, running_site

THINK_SECONDS = 20
SECONDS = 40
LOADING_SECONDS = 10
"""The wait for the referees to load the games, so that their memory is not put down to matches."""
HELD_MS = 100
"""The server sustains a number of matches if the p99 of a move's delay stays under this."""


def measure(site: Any, crowd: Generators, names: list[str], step: int) -> None:
    def cpu() -> dict[str, float]:
        return cpu_by_part(site) | {"load": sum(map(cpu_seconds, crowd.pids))}

    web, notes = site.web.popen.pid, []
    time.sleep(LOADING_SECONDS)
    idle = megabytes(web)
    print("| Matches | Delay | Web process's CPU | Memory |\n|---|---|---|---|")
    for seated in range(0, len(names), 2 * step):
        crowd.add(new := names[seated : seated + 2 * step])
        time.sleep(THINK_SECONDS / 2)
        before, delays = cpu(), crowd.sample(SECONDS)
        used = {part: seconds - before[part] for part, seconds in cpu().items()}
        matches, busy, memory = (seated + len(new)) // 2, used["web"] / SECONDS, megabytes(web)
        print(
            f"| {matches:,} | {load.summary(delays)} | {busy:.0%} | {memory:.0f} MB |", flush=True
        )
        each = f"{(memory - idle) / matches:.3f} MB a match on top of {idle:.0f}"
        notes.append(f"At {matches:,}: {each}, and {profile(used, len(delays))}.")
        if load.p99(delays) > HELD_MS:
            break
    print("", *notes, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--step", type=int, default=1500, help="matches added at a time")
    parser.add_argument("--most", type=int, default=10500, help="each takes two open files")
    parser.add_argument("--backend", choices=["production", "embedded"], default="production")
    parser.add_argument("--processes", type=int, help="default: as few as have enough open files")
    options = parser.parse_args()
    fewest = processes_for(options.most)
    processes = options.processes or (fewest if options.backend == "production" else 1)
    with running_site(
        options.backend, web_processes=processes, ARENA_MAX_MATCHES=2 * options.most
    ) as site:
        names = enrol(site, 2 * options.most)
        with generators(fewest, load.Crowd(THINK_SECONDS, staggered=True), site.ws_url) as crowd:
            measure(site, crowd, names, options.step)


if __name__ == "__main__":
    main()
