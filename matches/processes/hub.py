"""Waking the sockets that follow a match, a ticket or a run.

This only speeds things up: the database is the truth, and sockets are checked against it every few
seconds. A socket in this process is handed the change itself. Another process hears only that there
was one, through the channel layer, and only if the match or the ticket names that process.
"""

import asyncio
import logging
import threading
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from channels.layers import get_channel_layer

from matches.models import Match, Move
from matches.processes.nodes import THIS_NODE

logger = logging.getLogger(__name__)

_EVERYBODY = "arena"
_BATCH_SECONDS = 0.02
"""The pause between messages to other processes. Each costs about as much as half a move."""

Topic = tuple[str, int]
"""A kind, such as "match" or "ticket", and an id."""


@dataclass(frozen=True)
class Update:
    """A match as it stands, and the moves that its reader has not had yet."""

    match: Match
    moves: list[Move]


Listener = Callable[[int, Update | None], None]
"""Called on the event loop with the topic's version and, if available, the change."""


class Hub:
    def __init__(self, node: uuid.UUID = THIS_NODE) -> None:
        self._node = node.hex
        self._listeners: dict[Topic, set[Listener]] = defaultdict(set)
        self._woken_for: dict[Topic, int] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._starting = threading.Lock()
        self._outbox: dict[str, dict[Topic, int]] = defaultdict(dict)
        """For each group of the channel layer, the latest version of each topic."""
        self._sender: asyncio.Task[None] | None = None

    def listen(self, topic: Topic, listener: Listener) -> None:
        self._listeners[topic].add(listener)
        self.wake_again(topic)

    def forget(self, topic: Topic, listener: Listener) -> None:
        self._listeners[topic].discard(listener)
        if not self._listeners[topic]:
            del self._listeners[topic]
            self._woken_for.pop(topic, None)

    def followed(self, kind: str) -> list[int]:
        return [number for topic_kind, number in self._listeners if topic_kind == kind]

    def wake(self, topic: Topic, version: int, update: Update | None = None) -> None:
        if topic in self._listeners:
            self._woken_for[topic] = version
            for listener in self._listeners[topic]:
                listener(version, update)

    def wake_if_new(self, topic: Topic, version: int) -> None:
        if self._woken_for.get(topic) != version:
            self.wake(topic, version)

    def wake_again(self, topic: Topic) -> None:
        """Make the next poll wake the topic's listeners, even if its version has not changed.

        This is for a listener that may lack the latest version, such as one that failed on it.
        """
        self._woken_for.pop(topic, None)

    def publish(
        self,
        topic: Topic,
        version: int,
        update: Update | None = None,
        to: Iterable[str] = (_EVERYBODY,),
    ) -> None:
        """Wake the topic's listeners in this process, and in the processes that `to` names.

        `to` holds process ids in hex. This is safe to call from any thread of any process.
        """
        loop = self._loop or self._own_loop()
        loop.call_soon_threadsafe(self._publish, topic, version, update, to)

    def attach(self) -> None:
        self._loop = asyncio.get_running_loop()

    async def relay(self) -> None:
        """Wake this process's listeners for whatever other processes publish, for ever."""
        layer: Any = get_channel_layer()
        channel = await layer.new_channel()
        for group in (_EVERYBODY, self._node):
            await layer.group_add(group, channel)
        while True:
            message = await layer.receive(channel)
            if message["origin"] != self._node:
                for kind, number, version in message["changes"]:
                    self.wake((kind, number), version)

    def _own_loop(self) -> asyncio.AbstractEventLoop:
        """Start an event loop in a thread. Workers and commands lack one for the channel layer."""
        with self._starting:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, daemon=True).start()
            return self._loop

    def _publish(
        self, topic: Topic, version: int, update: Update | None, to: Iterable[str]
    ) -> None:
        self.wake(topic, version, update)
        for group in to:
            if group != self._node:
                self._outbox[group][topic] = max(version, self._outbox[group].get(topic, 0))
        if self._outbox and (self._sender is None or self._sender.done()):
            self._sender = asyncio.create_task(self._send_batches())

    async def _send_batches(self) -> None:
        layer: Any = get_channel_layer()
        while self._outbox:
            outbox, self._outbox = self._outbox, defaultdict(dict)
            try:
                for group, versions in outbox.items():
                    changes = [[*topic, version] for topic, version in versions.items()]
                    await layer.group_send(group, {"origin": self._node, "changes": changes})
            except Exception as error:
                logger.warning("Other processes will hear of a change late: %r", error)
            await asyncio.sleep(_BATCH_SECONDS)


hub = Hub()
