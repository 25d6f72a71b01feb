"""The broker of an embedded worker: Kombu's in-memory one, but waiting for a task, not polling.

Polling often enough to keep bots quick would keep an idle site busy.
"""

from typing import Any

from kombu.transport import memory

WAIT_SECONDS = 1.0
"""How long the worker waits for a task before it does its own upkeep. It reads only one queue."""


class Channel(memory.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        return self._queue_for(queue).get(timeout=WAIT_SECONDS)


class Transport(memory.Transport):
    Channel = Channel
    polling_interval = None
