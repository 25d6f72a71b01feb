"""One crowd spread over several processes, for more sockets than one process may have open."""

import asyncio
import multiprocessing
import resource
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any

from benchmarks import load

WAVE = 1000
"""How many clients connect at once. Past a few thousand, the kernel would refuse connections."""


def processes_for(matches: int) -> int:
    """Return the fewest processes that may open the sockets of so many matches."""
    return 1 + int(2.1 * matches / resource.getrlimit(resource.RLIMIT_NOFILE)[1])


class Generators:
    def __init__(self, pipes: Sequence[Connection], pids: Sequence[int]) -> None:
        self._pipes, self.pids = pipes, pids

    def add(self, names: Sequence[str]) -> None:
        """Start a client for each name, and wait until they all play."""
        count = len(self._pipes)
        for start in range(0, len(names), WAVE):
            self._ask([list(names[start + at : start + WAVE : count]) for at in range(count)])
        self._ask([[]] * count)

    def sample(self, seconds: float) -> list[float]:
        return [delay for part in self._ask([seconds] * len(self._pipes)) for delay in part]

    def _ask(self, requests: Sequence[object]) -> list[Any]:
        for pipe, request in zip(self._pipes, requests, strict=True):
            pipe.send(request)
        return [pipe.recv() for pipe in self._pipes]


@contextmanager
def generators(count: int, crowd: load.Crowd, origin: str) -> Iterator[Generators]:
    pipes, processes = [], []
    try:
        for _ in range(count):
            ours, theirs = multiprocessing.Pipe()
            process = multiprocessing.get_context("fork").Process(
                target=lambda pipe=theirs: load.run(_generate(pipe, crowd, origin))
            )
            process.start()
            theirs.close()
            pipes.append(ours)
            processes.append(process)
        yield Generators(pipes, [process.pid or 0 for process in processes])
    finally:
        for process in processes:
            process.kill()


async def _generate(pipe: Connection, crowd: load.Crowd, origin: str) -> None:
    seated = 0
    async with asyncio.TaskGroup() as clients:
        while True:
            request = await asyncio.to_thread(pipe.recv)
            if isinstance(request, list):
                await load.start(crowd.clients(origin, request), clients)
                seated += len(request)
                await crowd.all_playing(seated - len(request) // 2)  # The next wave overlaps.
                pipe.send(None)
            else:
                pipe.send(await crowd.sample(request))
