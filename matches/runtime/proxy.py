"""Whether the site's proxy is up. When it stops, every player seems to have hung up."""

import asyncio
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

CONNECT_SECONDS = 1.0
HOLD_SECONDS = 0.1
"""A proxy that is dying may still take a connection, but does not keep it for this long."""

_open_sockets = 0
_was_used = False
_first_tries: dict[str, asyncio.Task[bool]] = {}
_latest_tries: dict[str, asyncio.Task[bool]] = {}


@contextmanager
def noting(scope: Any) -> Iterator[None]:
    """Around each connection."""
    global _open_sockets, _was_used
    address = _address_of_proxy(scope)
    stays_open = bool(address) and scope["type"] == "websocket"
    if stays_open and address not in _first_tries:
        _first_tries[address] = asyncio.create_task(_answers(address, if_slow=False))
    _was_used |= bool(address)
    _open_sockets += stays_open
    try:
        yield
    finally:
        _open_sockets -= stays_open


def was_heard() -> bool:
    """Whether anything has come through it since this was last asked."""
    global _was_used
    was_used, _was_used = _was_used, False
    return was_used or _open_sockets > 0


async def has_stopped(scope: Any) -> bool:
    """Whether the proxy that this socket came through is down. No player can make it seem so.

    That cannot be known of a proxy that we could never reach, such as some platforms' routers.
    """
    if scope.get("relayed"):  # If our front process was killed, this one ends meanwhile.
        await asyncio.sleep(HOLD_SECONDS)
    address = _address_of_proxy(scope)
    if address not in _first_tries or not await asyncio.shield(_first_tries[address]):
        return False
    if address not in _latest_tries or _latest_tries[address].done():
        # One that is slow may only be busy, which a player could cause.
        _latest_tries[address] = asyncio.create_task(_answers(address, if_slow=True))
    return not await asyncio.shield(_latest_tries[address])


def _address_of_proxy(scope: Any) -> str:
    """Empty for a probe of `/healthz`, which skips the proxy."""
    is_forwarded = any(name == b"x-forwarded-for" for name, _ in scope["headers"])
    return scope["client"][0] if is_forwarded and settings.ARENA_PUBLIC_URL else ""


async def _answers(address: str, *, if_slow: bool) -> bool:
    port = urlsplit(settings.ARENA_PUBLIC_URL).port or 443
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            reader, writer = await asyncio.open_connection(address, port)
    except TimeoutError:
        return if_slow
    except OSError:
        return False
    with closing(writer):
        await asyncio.sleep(HOLD_SECONDS)
        return not (reader.at_eof() or reader.exception())
