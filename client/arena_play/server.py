"""Connections to a site. The caller needs no event loop, so they work in a notebook.

The sockets live on a loop in a thread of ours. The threaded client of `websockets` reads and writes
one TLS connection from two threads at once, and under TLS 1.3 that sometimes loses what it sends.
"""

import asyncio
import json
import logging
import os
import random
import re
import ssl
import threading
import time
import urllib.error
from collections.abc import Coroutine
from contextlib import suppress
from functools import cache
from typing import Any, Literal, TypeVar
from urllib.parse import urlencode, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

T = TypeVar("T")

RECONNECT_SECONDS = 300

# At debug level websockets logs URLs, which hold the token, so this logger is silenced.
_silent = logging.Logger("arena_play.sockets", logging.CRITICAL + 1)


class ArenaError(Exception):
    pass


class DroppedError(Exception):
    """The connection was lost. The next send or receive reconnects."""


def detail_of(error: urllib.error.HTTPError) -> str:
    """Return the site's reason for refusing a request."""
    with error, suppress(ValueError, LookupError, TypeError):
        return str(json.load(error)["detail"])
    return f"HTTP {error.code} {error.reason}"


def address(server: str | None) -> str:
    url = (server or os.environ.get("ARENA_URL", "")).strip().rstrip("/")
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).netloc:
        raise ArenaError("Pass server= or set ARENA_URL, as in http://127.0.0.1:8000.")
    return url


@cache
def _socket_loop(process: int) -> asyncio.AbstractEventLoop:
    """Return the event loop that runs this process's sockets, in a background thread.

    It is cached by process id, since a forked child inherits the loop without its thread.
    """
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="arena-play sockets", daemon=True).start()
    return loop


def _run(work: Coroutine[Any, Any, T], loop: asyncio.AbstractEventLoop) -> T:
    running = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return running.result()
    finally:
        running.cancel()  # After Ctrl-C, the coroutine must not consume the next message.


class ReconnectingSocket:
    """A WebSocket that connects on demand, and answers pings while the agent thinks."""

    def __init__(self, server: str, path: str, query: dict[str, str], *, known_up: bool) -> None:
        self._server = server
        self._url = f"ws{server.removeprefix('http')}{path}?{urlencode(query)}"
        self._known_up = known_up
        is_local = urlsplit(server).hostname in ("localhost", "127.0.0.1", "::1")
        self._proxy: Literal[True] | None = None if is_local else True  # True: from env variables.
        self._socket: ClientConnection | None = None
        self._loop = _socket_loop(os.getpid())

    def send(self, command: str, **fields: Any) -> None:
        try:
            _run(
                self._ensure_connected().send(json.dumps({"command": command, **fields})),
                self._loop,
            )
        except ConnectionClosed:
            self.close()
            raise DroppedError from None

    def receive(self, seconds: float | None = None) -> dict[str, Any]:
        """Return the next message, or raise `TimeoutError` if none comes within `seconds`."""
        try:
            waiting = asyncio.wait_for(self._ensure_connected().recv(), seconds)
            message: dict[str, Any] = json.loads(_run(waiting, self._loop))
        except ConnectionClosed:
            self.close()
            raise DroppedError from None
        return message

    def close(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            _run(socket.close(), self._loop)

    async def _connect(self) -> ClientConnection:
        return await connect(
            self._url, proxy=self._proxy, max_size=None, close_timeout=1, logger=_silent
        )

    def _ensure_connected(self) -> ClientConnection:
        give_up_at = time.monotonic() + (RECONNECT_SECONDS if self._known_up else 0)
        while self._socket is None:
            try:
                self._socket = _run(self._connect(), self._loop)
            except ImportError:
                raise ArenaError(
                    "The environment names a SOCKS proxy. Install python-socks to use it."
                ) from None
            except (OSError, WebSocketException) as error:
                if isinstance(error, InvalidStatus) and error.response.status_code < 500:
                    raise ArenaError(f"The site refused: {error.response.reason_phrase}") from None
                if (
                    isinstance(error, ssl.SSLCertVerificationError)
                    or time.monotonic() >= give_up_at
                ):
                    cause = re.sub(r"\?\S*", "", str(error))  # A URL's query holds the token.
                    raise ArenaError(f"Cannot reach {self._server}: {cause}") from None
                time.sleep(random.uniform(0.2, 1.0))
        self._known_up = True
        return self._socket
