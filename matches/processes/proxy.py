"""Whether the site's proxy is up. When it stops, every player seems to have hung up."""

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

HOLD_SECONDS = 0.1
"""How long a connection must last to show that the proxy is up. A dying one may still accept."""
RENEW_SECONDS = 2.0
"""How often an idle connection is opened. Each lasts twice this, less than any proxy's timeout."""
RECENT_SECONDS = 10.0
_OPENED_AT = "opened_at"

_was_used = False
_reachable: set[str] = set()


class _ProxyWatch:
    """Keeps an idle connection to one proxy. Even the quickest restart closes it."""

    def __init__(self, address: str) -> None:
        self.sockets = 0
        self._address, self._closed_at = address, -math.inf
        self._try_now = asyncio.Event()
        self.task = asyncio.create_task(self._keep_connecting())

    async def saw_a_stop_since(self, moment: float) -> bool:
        self._try_now.set()  # One that is shutting down may close its idle connections last.
        await asyncio.sleep(2 * HOLD_SECONDS)
        return self._address in _reachable and self._closed_at > moment

    async def _keep_connecting(self) -> None:
        async with asyncio.TaskGroup() as overlapping:
            while True:
                overlapping.create_task(self._hold_a_connection())
                await asyncio.sleep(HOLD_SECONDS)
                with suppress(TimeoutError):
                    async with asyncio.timeout(RENEW_SECONDS):
                        await self._try_now.wait()
                self._try_now.clear()

    async def _hold_a_connection(self) -> None:
        """Hold one idle connection to the proxy, and record the time if it is refused or closed.

        A timeout does not count: a slow proxy may only be busy, which a player could cause.
        """
        port = urlsplit(settings.ARENA_PUBLIC_URL).port or 443
        with suppress(TimeoutError):
            async with asyncio.timeout(2 * RENEW_SECONDS):
                with suppress(OSError):
                    reader, writer = await asyncio.open_connection(self._address, port)
                    with closing(writer):
                        await asyncio.sleep(HOLD_SECONDS)
                        if not (reader.at_eof() or reader.exception()):
                            _reachable.add(self._address)
                        await reader.read()
                self._closed_at = time.monotonic()


_watches: dict[str, _ProxyWatch] = {}
"""The watch on each proxy by address, for as long as a socket that came through it is open."""


@contextmanager
def tracking_connection(scope: Any) -> Iterator[None]:
    """Record that a connection came through the proxy, for as long as it is open."""
    global _was_used
    address = _address_of_proxy(scope)
    _was_used |= bool(address)
    if not address or scope["type"] != "websocket":
        yield
        return
    scope[_OPENED_AT] = time.monotonic()
    watch = _watches[address] = _watches.get(address) or _ProxyWatch(address)
    watch.sockets += 1
    try:
        yield
    finally:
        watch.sockets -= 1
        if not watch.sockets:
            _watches.pop(address).task.cancel()


def was_heard() -> bool:
    """Return whether any connection has used the proxy since the last call."""
    global _was_used
    was_used, _was_used = _was_used, False
    return was_used or bool(_watches)


async def has_stopped(scope: Any) -> bool:
    """Return whether the proxy that this socket came through has just stopped or restarted.

    That cannot be known of a proxy that we could never reach, such as some platforms' routers.
    """
    if scope.get("relayed"):  # If our front process was killed, this one ends meanwhile.
        await asyncio.sleep(HOLD_SECONDS)
    if not (watch := _watches.get(_address_of_proxy(scope))):
        return False
    return await watch.saw_a_stop_since(max(scope[_OPENED_AT], time.monotonic() - RECENT_SECONDS))


def _address_of_proxy(scope: Any) -> str:
    """Return the proxy's address, or an empty string for a direct request, as to `/healthz`."""
    is_forwarded = any(name == b"x-forwarded-for" for name, _ in scope["headers"])
    return scope["client"][0] if is_forwarded and settings.ARENA_PUBLIC_URL else ""
