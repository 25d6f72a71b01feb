"""Doing the work that many sockets wait for in one go.

Waking a thread, a referee and the database costs more than the work of one move does.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from arena_lib.threads import OUTAGES, Executor, with_retry

logger = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")

MOST_ITEMS = 64


class Batcher(Generic[T, R]):
    """Calls `work`, on one of the executor's threads, with the items that are waiting.

    `work` returns a result for each. An item that comes alone is taken at once. While items keep
    overlapping, batches start `spacing` seconds apart, so that each holds more.
    """

    def __init__(
        self, work: Callable[[list[T]], Sequence[R]], executor: Executor, spacing: float
    ) -> None:
        self._work, self._executor, self._spacing = work, executor, spacing
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._runner: asyncio.Task[None] | None = None

    def run(self, item: T) -> asyncio.Future[R]:
        result: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._runner is None or self._runner.done():
            self._runner = asyncio.create_task(self._run_batches())
        return result

    async def run_with_retry(self, item: T) -> R:
        return await with_retry(partial(self.run, item))

    async def _run_batches(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:MOST_ITEMS], self._waiting[MOST_ITEMS:]
            next_at = time.monotonic() + self._spacing
            await self._run_batch(batch)
            if (len(batch) > 1 or self._waiting) and len(self._waiting) < MOST_ITEMS:
                await asyncio.sleep(next_at - time.monotonic())

    async def _run_batch(self, batch: list[tuple[T, asyncio.Future[R]]]) -> None:
        try:
            results = await self._executor.run(self._work, [item for item, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, OUTAGES):
                logger.warning("A batch failed, so its items are tried one by one: %r", error)
                for each in batch:
                    await self._run_batch([each])
                return
            for _, future in batch:
                if not future.cancelled():
                    future.set_exception(error)
        else:
            for (_, future), result in zip(batch, results, strict=True):
                if not future.cancelled():
                    future.set_result(result)
