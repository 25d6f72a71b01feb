"""The one event loop on which a process makes all its calls to models.

The connection pools belong to this loop, so a call takes only one open file.
"""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import uvloop

T = TypeVar("T")

_LOOKUP_THREADS = 1024
"""The most threads for DNS lookups, which start as they are needed.

With few, one slow name server would delay everybody's calls.
"""
_starting = threading.Lock()


class DeadlineError(Exception):
    """The work did not end in the time that it was given."""


def run(work: Coroutine[Any, Any, T], seconds: float) -> T:
    """Run a coroutine and wait for its result, or cancel it and raise `DeadlineError`."""
    with _starting:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return future.result(max(seconds, 0))
    except TimeoutError:
        if future.done():
            return future.result()
        raise DeadlineError from None
    finally:
        future.cancel()  # The wait may have been ended by Ctrl-C.


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = uvloop.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(_LOOKUP_THREADS, "name lookup"))
    threading.Thread(target=loop.run_forever, name="model calls", daemon=True).start()
    return loop
