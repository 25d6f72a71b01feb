"""Daphne, adapted to let clients think for long, to explain refusals and to stop cleanly."""

import asyncio
import socket
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from arena_site.server.reactor import loop, reactor

# isort: split
import daphne.http_protocol
from autobahn.websocket.types import ConnectionDeny
from daphne.server import Server
from twisted.internet.defer import Deferred

from arena_site.asgi import application
from arena_site.server import buffers, garbage
from arena_site.server.accepting import Port
from arena_site.server.handover import Origin
from matches import background

PING_SECONDS = 45
"""A socket is pinged after this much silence. Proxies commonly close one after 55 or 60 seconds."""


class ArenaServer(Server):
    connections: dict[Any, dict[str, Any]]

    def __init__(self, ports: Sequence[Port], on_ready: Callable[[], None]) -> None:
        super().__init__(
            application,
            ["Daphne insists on an endpoint, though we accept the connections"],
            # The stock client answers no ping while its agent thinks. Pings are still sent, so
            # TCP notices a peer that has vanished.
            ping_timeout=0,
            ping_interval=PING_SECONDS,
            websocket_handshake_timeout=20,
            websocket_max_message_size=buffers.MAX_MESSAGE_BYTES,
            websocket_max_frame_size=buffers.MAX_MESSAGE_BYTES,
            ready_callable=lambda: loop.call_soon(self._start),
            action_logger=None,  # It would log query strings, which hold tokens.
        )
        vars(daphne.http_protocol)["WebRequest"] = buffers.BoundedRequest
        self.endpoints: list[str] = []
        self._ports, self._on_ready = ports, on_ready
        self._origins: WeakKeyDictionary[Any, Origin] = WeakKeyDictionary()

    def _start(self) -> None:
        self._collector = loop.create_task(garbage.keep_collecting(self.connections))
        background.start().add_done_callback(self._open_ports)

    def _open_ports(self, _: object) -> None:
        for port in self._ports:
            port.start(self.http_factory, self._adopt)
        self._on_ready()

    def _adopt(self, connection: socket.socket, origin: Origin, factory: Any) -> None:
        connection.setblocking(False)
        transport = reactor.adoptStreamConnection(connection.fileno(), connection.family, factory)
        if origin:
            self._origins[transport] = origin

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if origin := self._origins.get(protocol.transport):
            scheme = "https" if scope["type"] == "http" else "wss"
            scope |= {**origin, "scheme": scheme, "relayed": True}
        events = super().create_application(protocol, scope)
        return buffers.Inbox(events, protocol.transport) if scope["type"] == "websocket" else events

    def protocol_disconnected(self, protocol: Any) -> None:
        super().protocol_disconnected(protocol)
        loop.call_soon(garbage.break_cycles, protocol)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Send a consumer's message, with backpressure and with its reason for refusing a socket.

        Daphne would refuse every handshake as "Access denied".
        """
        refusal = message["type"] == "websocket.close" and message.get("reason")
        if refusal and protocol.state == protocol.STATE_CONNECTING:
            protocol.handshake_deferred.errback(ConnectionDeny(403, refusal))
            del protocol.handshake_deferred
            self.protocol_disconnected(protocol)
        elif message["type"] == "websocket.send" and protocol.state != protocol.STATE_OPEN:
            pass  # The client has begun to close. Daphne would raise, and end the consumer early.
        elif message["type"] == "websocket.send" and buffers.is_far_behind(protocol):
            protocol.transport.abortConnection()
        elif message["type"] == "websocket.send":
            # Autobahn would hold what we send to the limit on what we receive.
            protocol.maxMessagePayloadSize = 0
            try:
                await super().handle_reply(protocol, message)
            finally:
                protocol.maxMessagePayloadSize = buffers.MAX_MESSAGE_BYTES
        else:
            await super().handle_reply(protocol, message)
            if message.get("more_body") and (channel := getattr(protocol, "channel", None)):
                # Daphne would answer a failure with a second response, and raise in its reaper.
                protocol.handle_exception = lambda _: channel.transport.abortConnection()
                await buffers.drained(channel)

    def kill_all_applications(self) -> Deferred[None]:
        return Deferred.fromFuture(loop.create_task(self._shut_down()))

    async def _shut_down(self) -> None:
        """Cancel consumers before their sockets close: a seat must not look as if it hung up."""
        for port in self._ports:
            port.stop()
        await background.stop()
        for details in self.connections.values():
            task: asyncio.Task[None] | None = details.get("application_instance")
            if task:
                task.cancel()
