"""Giving Daphne new connections a few at a time, so that a burst does not stall live matches."""

import contextlib
import logging
import os
import socket
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena_site.server import handover, web_processes
from arena_site.server.reactor import loop

# isort: split
from twisted.internet.ssl import DefaultOpenSSLContextFactory
from twisted.protocols.tls import TLSMemoryBIOFactory

from matches.sockets import connection_limits

logger = logging.getLogger(__name__)

AT_ONCE = 4
MOST_HANDSHAKES = 100
"""While more sockets than this wait for the database, connections are taken slowly."""
PAUSE_SECONDS = 0.03

Adopt = Callable[[socket.socket, handover.Origin, Any], None]
"""A function that gives a connection to the Twisted factory that is to serve it."""


class Port:
    """A listening socket."""

    def __init__(self, source: socket.socket) -> None:
        self._source = source
        self._is_open = False

    def start(self, factory: Any, adopt: Adopt) -> None:
        self._factory, self._adopt, self._is_open = factory, adopt, True
        self._source.setblocking(False)
        self._resume()

    def stop(self) -> None:
        self._is_open = False
        loop.remove_reader(self._source.fileno())
        self._source.close()

    def _next(self) -> tuple[socket.socket, handover.Origin]:
        return self._source.accept()[0], {}

    def _take_a_few(self) -> None:
        try:
            for _ in range(AT_ONCE):
                connection, origin = self._next()
                with connection, contextlib.suppress(OSError):  # The client may have gone.
                    self._adopt(connection, origin, self._factory)
            connection_limits.note_backlog()
        except BlockingIOError:
            pass
        except OSError as error:
            logger.warning("A connection could not be accepted: %s", error)
            self._pause(1)
            return
        if connection_limits.handshakes > MOST_HANDSHAKES:
            self._pause(PAUSE_SECONDS)

    def _pause(self, seconds: float) -> None:
        loop.remove_reader(self._source.fileno())
        loop.call_later(seconds, self._resume)

    def _resume(self) -> None:
        if self._is_open:
            loop.add_reader(self._source.fileno(), self._take_a_few)


class TlsPort(Port):
    def __init__(self, source: socket.socket, certificate: Path, key: Path) -> None:
        super().__init__(source)
        self._context: Any = DefaultOpenSSLContextFactory(str(key), str(certificate))
        context = self._context.getContext()
        context.use_certificate_chain_file(str(certificate))
        context.set_min_proto_version(ssl.TLSVersion.TLSv1_2)

    def start(self, factory: Any, adopt: Adopt) -> None:
        super().start(TLSMemoryBIOFactory(self._context, False, factory), adopt)


class FrontChannel(Port):
    """The Unix socket over which the front process passes connections."""

    def start(self, factory: Any, adopt: Adopt) -> None:
        super().start(factory, adopt)
        self._source.send(web_processes.READY)

    def _next(self) -> tuple[socket.socket, handover.Origin]:
        try:
            return handover.receive(self._source)
        except (EOFError, ConnectionError):
            os._exit(1)  # The front died. Exit before its relayed sockets seem to have hung up.
