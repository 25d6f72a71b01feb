"""Waking the sockets that follow a match or a ticket.

This only speeds things up: the database is the truth, and sockets are checked against it every few
seconds. A socket in this process is handed the change itself. Other processes hear, through the
channel layer, only that there was one.
"""

import asyncio
import contextlib
import logging
import math
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from channels.layers import get_channel_layer

from matches.models import Match, Move

logger = logging.getLogger(__name__)

_GROUP = "arena"
_BATCH_SECONDS = 0.02
"""The pause between messages to other processes. Each costs about as much as half a move."""
GREETING_SECONDS = 2
_ALONE_SECONDS = 30
"""A web process that has heard from no other for this long stops broadcasting its changes."""

Topic = tuple[str, int]
"""("match", id) or ("ticket", id)."""


@dataclass(frozen=True)
class Update:
    """A match as it stands, and the moves that its reader has not had yet."""

    match: Match
    moves: list[Move]


Listener = Callable[[int, Update | None], None]
"""Called on the event loop with the topic's version and, if available, the change."""


class Hub:
    def __init__(self) -> None:
        self._origin = uuid.uuid4().hex
        self._listeners: dict[Topic, set[Listener]] = defaultdict(set)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._starting = threading.Lock()
        self._outbox: dict[Topic, int] = {}
        self._sender: asyncio.Task[None] | None = None
        self._alone_from = math.inf

    def listen(self, topic: Topic, listener: Listener) -> None:
        self._listeners[topic].add(listener)

    def forget(self, topic: Topic, listener: Listener) -> None:
        self._listeners[topic].discard(listener)
        if not self._listeners[topic]:
            del self._listeners[topic]

    def followed(self, kind: str) -> list[int]:
        return [number for topic_kind, number in self._listeners if topic_kind == kind]

    def wake(self, topic: Topic, version: int, update: Update | None = None) -> None:
        for listener in self._listeners.get(topic, ()):
            listener(version, update)

    def publish(self, topic: Topic, version: int, update: Update | None = None) -> None:
        """Safe from any thread of any process."""
        (self._loop or self._own_loop()).call_soon_threadsafe(self._publish, topic, version, update)

    def attach(self) -> None:
        self._loop = asyncio.get_running_loop()

    async def relay(self) -> None:
        """Pass on what other processes publish, for ever."""
        layer: Any = get_channel_layer()
        channel = await layer.new_channel()
        await layer.group_add(_GROUP, channel)
        self._alone_from = time.monotonic() + 2 * GREETING_SECONDS
        while True:
            message = await layer.receive(channel)
            if message["origin"] == self._origin:
                continue
            if not message["changes"]:
                self._alone_from = time.monotonic() + _ALONE_SECONDS
            for kind, number, version in message["changes"]:
                self.wake((kind, number), version)

    async def greet(self) -> None:
        """Let other web processes know that this one is listening."""
        with contextlib.suppress(Exception):  # `/healthz` reports a broker that is down.
            await self._send([])

    def _own_loop(self) -> asyncio.AbstractEventLoop:
        """Workers and commands have no event loop, and the layer needs one."""
        with self._starting:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, daemon=True).start()
            return self._loop

    def _publish(self, topic: Topic, version: int, update: Update | None) -> None:
        self.wake(topic, version, update)
        if time.monotonic() > self._alone_from:
            return
        self._outbox[topic] = max(version, self._outbox.get(topic, 0))
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send_batches())

    async def _send_batches(self) -> None:
        while self._outbox:
            changes = [[*topic, version] for topic, version in self._outbox.items()]
            self._outbox = {}
            try:
                await self._send(changes)
            except Exception as error:
                logger.warning("Other processes will hear of a change late: %r", error)
            await asyncio.sleep(_BATCH_SECONDS)

    async def _send(self, changes: Sequence[object]) -> None:
        layer: Any = get_channel_layer()
        await layer.group_send(_GROUP, {"origin": self._origin, "changes": changes})


hub = Hub()
