"""Responses that are made as they are read. Under ASGI, Django would buffer a plain iterator."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse, StreamingHttpResponse

from arena_lib import limits

DOWNLOADS, DOWNLOADS_AN_ADDRESS = 64, 16
"""The most downloads at once in one process, in all and for one address.

A reader that has stopped reading holds a few megabytes.
"""
_TOO_MANY = (
    f"One address may have {DOWNLOADS_AN_ADDRESS} downloads going, and the site {DOWNLOADS}. "
    "Try again when one has ended."
)

_readers: list[str] = []
_fetcher = ThreadPoolExecutor(1, "export")
"""All downloads share one thread and database connection, so that they cannot starve moves."""


def response(
    request: HttpRequest, chunks: Iterator[bytes], media_type: str, *, name: str = ""
) -> HttpResponseBase:
    """Return a response that streams the chunks, or a 429 if too many downloads are going.

    With a `name`, browsers save it as a file.
    """
    address = limits.address_of(request)
    is_full = len(_readers) >= DOWNLOADS or _readers.count(address) >= DOWNLOADS_AN_ADDRESS
    if is_full and settings.ARENA_RATE_LIMITS:
        return JsonResponse({"detail": _TOO_MANY}, status=429)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'} if name else {}
    connection.close()  # Otherwise the request holds a connection until the download ends.
    return StreamingHttpResponse(_streamed(chunks, address), media_type, headers=headers)


async def _streamed(chunks: Iterator[bytes], address: str) -> AsyncIterator[bytes]:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    _readers.append(address)
    task.add_done_callback(lambda _: _readers.remove(address))  # Even if its reader hangs up.
    while (chunk := await loop.run_in_executor(_fetcher, _fetch, chunks)) is not None:
        yield chunk


def _fetch(chunks: Iterator[bytes]) -> bytes | None:
    try:
        return next(chunks, None)
    finally:
        connection.close()
