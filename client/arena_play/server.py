"""Reaching a site. Nothing here needs an event loop, so it works in a notebook."""

import json
import logging
import os
import random
import ssl
import time
from contextlib import ExitStack, suppress
from typing import Any, Literal
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

RECONNECT_SECONDS = 300

# At debug level websockets logs URLs, which hold the token, so this logger stands apart.
_silent = logging.Logger("arena_play.sockets", logging.CRITICAL + 1)


class ArenaError(Exception):
    pass


class DroppedError(Exception):
    """The connection was lost. The next use of the line makes a new one."""


def address(server: str | None) -> str:
    url = (server or os.environ.get("ARENA_URL", "")).strip().rstrip("/")
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).netloc:
        raise ArenaError("Pass server= or set ARENA_URL, as in http://127.0.0.1:8000.")
    return url


class Line:
    """A socket that is dialled when needed. Its own thread answers pings."""

    def __init__(self, server: str, path: str, query: dict[str, str], *, known_up: bool) -> None:
        self._server = server
        self._url = f"ws{server.removeprefix('http')}{path}?{urlencode(query)}"
        self._known_up = known_up
        is_local = urlsplit(server).hostname in ("localhost", "127.0.0.1", "::1")
        self._proxy: Literal[True] | None = None if is_local else True  # True: the environment's.
        self._socket: ClientConnection | None = None
        self._cleanup = ExitStack()

    def send(self, command: str, **fields: Any) -> None:
        try:
            self._dial().send(json.dumps({"command": command, **fields}))
        except ConnectionClosed:
            self.close()
            raise DroppedError from None

    def receive(self) -> dict[str, Any]:
        try:
            message: dict[str, Any] = json.loads(self._dial().recv())
        except ConnectionClosed:
            self.close()
            raise DroppedError from None
        return message

    def close(self) -> None:
        self._socket = None
        with suppress(OSError):
            self._cleanup.close()

    def _dial(self) -> ClientConnection:
        give_up_at = time.monotonic() + (RECONNECT_SECONDS if self._known_up else 0)
        while self._socket is None:
            try:
                dialling = connect(
                    self._url, proxy=self._proxy, max_size=None, close_timeout=1, logger=_silent
                )
                self._socket = self._cleanup.enter_context(dialling)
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
                    raise ArenaError(f"Cannot reach {self._server}: {error}") from None
                time.sleep(random.uniform(0.2, 1.0))
        self._known_up = True
        return self._socket
