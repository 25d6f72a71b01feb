"""The threads on which a web process does its blocking work.

Channels would put all of it on one thread, where a slow query stalls every socket.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

from games.referee.children import RefereeUnavailableError

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

OUTAGES = (OperationalError, InterfaceError, RefereeUnavailableError)
"""Failures that are ours and that pass."""
RETRY_SECONDS = 0.2
FAILURES_A_WARNING = 100
SLICE = 500


class Lane:
    """A few threads, each of which keeps its database connection until that fails."""

    def __init__(self, threads: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(threads, name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        job = partial(work, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._pool, _closing_on_outage, job)

    async def patiently(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Repeat the work until an outage is over, since the stock client cannot try again.

        Clocks stand still meanwhile. If the socket closes, Daphne cancels its consumer.
        """
        failures = 0
        while True:
            try:
                return await self.run(work, *args, **kwargs)
            except OUTAGES as error:
                failures += 1
                if failures % FAILURES_A_WARNING == 0:
                    logger.warning("A socket is waiting out a failure: %r", error)
            await asyncio.sleep(RETRY_SECONDS)


def in_slices(items: list[T]) -> Iterator[list[T]]:
    """For going over all sockets: moves get their turn between slices."""
    return (items[start : start + SLICE] for start in range(0, len(items), SLICE))


def _closing_on_outage(work: Callable[[], T]) -> T:
    try:
        return work()
    except OUTAGES:
        connection.close()
        raise


playing = Lane(6, "playing")
"""For seats and spectators. A game that hangs holds one of these threads for a few seconds."""
queueing = Lane(2, "queueing")
"""So that a crowd of new tickets waits for itself, and no move waits for it."""
upkeep = Lane(5, "upkeep")
