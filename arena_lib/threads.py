"""The threads on which a web process does its blocking work.

Channels would put all of it on one thread, where a slow query stalls every socket.
"""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

from arena_games.referee.children import RefereeUnavailableError

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
_Job = tuple[Callable[[], Any], asyncio.Future[Any]]

OUTAGES = (OperationalError, InterfaceError, RefereeUnavailableError)
"""Failures that are ours and that pass."""
RETRY_SECONDS = 0.2
FAILURES_A_WARNING = 100
SLICE = 500


class Executor:
    """A few threads, each of which keeps its database connection until that fails.

    A job goes to the thread that was busy last, which the processor still has cached, along with
    its Postgres process. `ThreadPoolExecutor` would pick the one that has been idle longest.
    """

    def __init__(self, threads: int, name: str) -> None:
        self._unstarted, self._name = threads, name
        self._idle: list[SimpleQueue[_Job]] = []
        self._backlog: deque[_Job] = deque()
        self._lock = threading.Lock()

    def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
        job = partial(work, *args, **kwargs), asyncio.get_running_loop().create_future()
        with self._lock:
            if self._idle:
                self._idle.pop().put(job)
            elif self._unstarted:
                threading.Thread(target=self._serve, args=job, name=self._name, daemon=True).start()
                self._unstarted -= 1
            else:
                self._backlog.append(job)
        return job[1]

    async def run_with_retry(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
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

    def _serve(self, work: Callable[[], Any], future: asyncio.Future[Any]) -> None:
        inbox: SimpleQueue[_Job] = SimpleQueue()
        while True:
            outcome = (None, None) if future.cancelled() else _attempt(work)
            with self._lock:  # Before the answer, so that the job that follows finds this thread.
                if self._backlog:
                    inbox.put(self._backlog.popleft())
                else:
                    self._idle.append(inbox)
            with suppress(RuntimeError):  # The loop has closed.
                future.get_loop().call_soon_threadsafe(_settle, future, *outcome)
            del work, future, outcome
            work, future = inbox.get()


def in_slices(items: list[T]) -> Iterator[list[T]]:
    """For going over all sockets: moves get their turn between slices."""
    return (items[start : start + SLICE] for start in range(0, len(items), SLICE))


def _attempt(work: Callable[[], T]) -> tuple[T | None, Exception | None]:
    try:
        return work(), None
    except OUTAGES as error:
        with suppress(*OUTAGES):
            connection.close()
        return None, error
    except StopIteration:  # A future cannot hold it.
        return None, RuntimeError(f"{work} raised StopIteration")
    except Exception as error:
        return None, error


def _settle(future: asyncio.Future[T], result: T, error: Exception | None) -> None:
    if future.cancelled():
        return
    if error:
        future.set_exception(error)
    else:
        future.set_result(result)


playing = Executor(6, "playing")
"""For seats and spectators. A game that hangs holds one of these threads for a few seconds."""
queueing = Executor(2, "queueing")
"""So that a crowd of new tickets waits for itself, and no move waits for it."""
upkeep = Executor(5, "upkeep")
