"""The one event loop on which a process makes all its calls to models.

A loop holds three open files, so one for each call would make a call take four instead of one.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_LOOKUP_THREADS = 1024
"""They start as they are needed. With few, one slow name server would delay everybody's calls."""
_starting = threading.Lock()


def run(work: Callable[[], Coroutine[Any, Any, T]], seconds: float) -> T:
    """Run a coroutine function and wait for its result, or raise `TimeoutError`."""
    with _starting:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(asyncio.wait_for(work(), seconds), loop)
    try:
        return future.result()
    finally:
        future.cancel()  # The wait may have been ended by Ctrl-C.


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(_LOOKUP_THREADS, "name lookup"))
    threading.Thread(target=loop.run_forever, name="model calls", daemon=True).start()
    return loop
