"""The threads on which sockets do their blocking work.

Channels would put all of it on one thread, where a slow query stalls every socket.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

from games.referee.children import RefereeUnavailableError

P = ParamSpec("P")
T = TypeVar("T")

OUTAGES = (OperationalError, InterfaceError, RefereeUnavailableError)
"""Failures that are ours and that pass."""

_sockets = ThreadPoolExecutor(6, "socket")
_chores = ThreadPoolExecutor(6, "chore")


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run(_sockets, partial(work, *args, **kwargs))


async def as_chore(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Upkeep has its own threads, so that it neither waits behind moves nor delays them."""
    return await _run(_chores, partial(work, *args, **kwargs))


async def _run(pool: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(pool, _keeping_connection, work)


def _keeping_connection(work: Callable[[], T]) -> T:
    """Each thread keeps its connection until it fails."""
    try:
        return work()
    except OUTAGES:
        connection.close()
        raise
