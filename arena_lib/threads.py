"""The threads on which a web process does its blocking work.

Channels would put all of it on one thread, where a slow query stalls every socket.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

from django import db
from django.db import connection

from arena_games.referee.children import RefereeUnavailableError
from arena_lib import failures
from arena_lib.resources import ShortageError

P = ParamSpec("P")
T = TypeVar("T")

OUTAGES = (
    db.OperationalError,
    db.InterfaceError,
    db.InternalError,
    db.ProgrammingError,
    db.NotSupportedError,
    RefereeUnavailableError,
    ShortageError,
)
"""Failures on the server's side, which are worth retrying.

Postgres gives a read-only database as an internal error, and a lost privilege as a programming
error. Only the errors that the values in a statement can cause are left out.
"""
RETRY_SECONDS = 0.2


class Executor:
    """A thread pool for asyncio. Each thread keeps its database connection until that fails."""

    def __init__(self, threads: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(threads, name)

    def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
        job = partial(work, *args, **kwargs)
        return asyncio.get_running_loop().run_in_executor(self._pool, _call, job)

    async def run_with_retry(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await with_retry(partial(self.run, work, *args, **kwargs))


async def with_retry(attempt: Callable[[], Awaitable[T]]) -> T:
    """Retry until an outage is over, since the stock client cannot retry.

    Turn clocks are extended by the outage. If the socket closes, Daphne cancels its consumer.
    """
    started = time.monotonic()
    while True:
        try:
            return await attempt()
        except OUTAGES as error:
            if time.monotonic() > started + failures.PASSING_SECONDS:
                failures.note(error)
        await asyncio.sleep(RETRY_SECONDS)


def discard_connection() -> None:
    """Close this thread's connection for good, so that its next query gets another.

    In the pool, a connection to a server that has been demoted would stay read-only.
    """
    with suppress(db.Error):
        if connection.vendor == "postgresql" and connection.connection is not None:
            connection.connection.close()
        connection.close()


def _call(work: Callable[[], T]) -> T:
    try:
        return work()
    except OUTAGES:
        discard_connection()
        raise
    except StopIteration as error:  # An asyncio future cannot hold it, and would never finish.
        raise RuntimeError(f"{work} raised StopIteration") from error


moving = Executor(1, "moving")
"""The thread for batches of ordinary moves, which never wait for a lock or a game that hangs."""
playing = Executor(6, "playing")
"""The threads for seats and spectators. A game that hangs holds one for a few seconds."""
queueing = Executor(2, "queueing")
"""The threads for tickets. They are separate so that a burst of tickets cannot delay moves."""
upkeep = Executor(5, "upkeep")
