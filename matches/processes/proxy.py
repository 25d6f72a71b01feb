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
"""A proxy that is dying may still take a connection, but does not keep it for this long."""
RENEW_SECONDS = 2.0
"""Each idle connection is kept for twice this, which is less than any proxy's timeout."""
RECENT_SECONDS = 10.0
_OPENED_AT = "opened_at"

_was_used = False
_reachable: set[str] = set()


class _Watch:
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
        """A proxy that is slow to take it may only be busy, which a player could cause."""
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


_watches: dict[str, _Watch] = {}
"""By address, for as long as a socket that came through that proxy is open."""


@contextmanager
def noting(scope: Any) -> Iterator[None]:
    """Around each connection."""
    global _was_used
    address = _address_of_proxy(scope)
    _was_used |= bool(address)
    if not address or scope["type"] != "websocket":
        yield
        return
    scope[_OPENED_AT] = time.monotonic()
    watch = _watches[address] = _watches.get(address) or _Watch(address)
    watch.sockets += 1
    try:
        yield
    finally:
        watch.sockets -= 1
        if not watch.sockets:
            _watches.pop(address).task.cancel()


def was_heard() -> bool:
    """Whether anything has come through it since this was last asked."""
    global _was_used
    was_used, _was_used = _was_used, False
    return was_used or bool(_watches)


async def has_stopped(scope: Any) -> bool:
    """Whether the proxy that this socket came through has just stopped, or been restarted.

    That cannot be known of a proxy that we could never reach, such as some platforms' routers.
    """
    if scope.get("relayed"):  # If our front process was killed, this one ends meanwhile.
        await asyncio.sleep(HOLD_SECONDS)
    if not (watch := _watches.get(_address_of_proxy(scope))):
        return False
    return await watch.saw_a_stop_since(max(scope[_OPENED_AT], time.monotonic() - RECENT_SECONDS))


def _address_of_proxy(scope: Any) -> str:
    """Empty for a probe of `/healthz`, which skips the proxy."""
    is_forwarded = any(name == b"x-forwarded-for" for name, _ in scope["headers"])
    return scope["client"][0] if is_forwarded and settings.ARENA_PUBLIC_URL else ""
