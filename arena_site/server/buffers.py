"""Bounds on what one connection can make us hold in memory. Daphne has almost none."""

import asyncio
import json
from typing import Any

from daphne.http_protocol import WebRequest

from arena_lib.limits import BODY_TOO_LARGE, STALL_SECONDS

MAX_MESSAGE_BYTES = 4 * 2**20
"""The size limit of a WebSocket message, well above the longest allowed reply, fully escaped.

A reply that is too long therefore gets an error message, and not a closed socket.
"""
MAX_BODY_BYTES = 4 * 2**20
MAX_UNSENT_BYTES = 8 * 2**20
"""A socket whose reader is this far behind is dropped. It can reconnect and catch up."""
MAX_UNHANDLED_BYTES = 16 * 2**20

_BYTES_AN_EVENT = 300
_WHY = json.dumps({"detail": BODY_TOO_LARGE})
_TOO_LARGE = (
    "HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\n"
    f"Content-Length: {len(_WHY)}\r\nConnection: close\r\n\r\n{_WHY}"
)


class BoundedRequest(WebRequest):
    """Refuses a large body early. Daphne would read all of it before Django could refuse it."""

    _received = 0
    _refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._refuse_past_limit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        self._refuse_past_limit(self._received)
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if not self._refused:
            super().requestReceived(*request_line)

    def _refuse_past_limit(self, size: int) -> None:
        if size > MAX_BODY_BYTES and not self._refused:
            self._refused = True
            self.channel.write(_TOO_LARGE.encode())
            self.channel.loseConnection()


class Inbox:
    """The frames that a socket's consumer has not yet handled. They pile up during an outage."""

    def __init__(self, events: asyncio.Queue[dict[str, Any]], transport: Any) -> None:
        self._events, self._transport = events, transport
        self._since_empty = 0

    def put_nowait(self, event: dict[str, Any]) -> None:
        size = _BYTES_AN_EVENT + len(event.get("text") or event.get("bytes") or "")
        self._since_empty = size + (0 if self._events.empty() else self._since_empty)
        if self._since_empty > MAX_UNHANDLED_BYTES and event["type"] == "websocket.receive":
            self._transport.abortConnection()
        else:
            self._events.put_nowait(event)


def is_far_behind(protocol: Any) -> bool:
    """Return whether a socket has more than `MAX_UNSENT_BYTES` waiting to be sent.

    This reads private attributes, since Twisted has no public measure of its write buffer.
    """
    tcp = getattr(protocol.transport, "transport", protocol.transport)  # TLS wraps it.
    unsent = len(getattr(tcp, "dataBuffer", b"")) + int(getattr(tcp, "_tempDataLen", 0))
    return unsent > MAX_UNSENT_BYTES


class _DrainWaiter(asyncio.Event):
    """A Twisted producer that only notes when its connection takes data again."""

    def resumeProducing(self) -> None:
        self.set()

    def stopProducing(self) -> None:
        self.set()

    def pauseProducing(self) -> None:
        pass


async def drained(channel: Any) -> None:
    """Wait for a slow reader. Daphne would buffer all of a response that it has not yet taken."""
    # A producer is not told of a pause that began before it registered, so ask the channel.
    if not getattr(channel, "_waitingForTransport", False):
        return
    room = _DrainWaiter()
    channel.registerProducer(room, True)
    try:
        async with asyncio.timeout(STALL_SECONDS):
            await room.wait()
    except TimeoutError:
        channel.transport.abortConnection()
    finally:
        channel.unregisterProducer()
