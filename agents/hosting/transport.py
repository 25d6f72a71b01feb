"""The HTTP client for endpoints: its pools of connections, its proxies, and how much it reads.

A pool holds connections and nothing else. It keeps no cookies and adds no credentials, so nothing
of one model's call reaches another's.
"""

import atexit
import json
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import aiohttp_socks
from yarl import URL

from agents.hosting import address_guard, event_loop
from agents.hosting.call_errors import RefusedError, UnreachableError, UnreadError
from agents.hosting.resolver import Resolver
from agents.providers.answers import MAX_BODY_BYTES, Response

HEADERS = {"user-agent": "Arena", "accept-encoding": "identity", "content-type": "application/json"}
MAX_STREAM_BYTES = 48 * 2**20
"""The size limit for a streamed answer, which wraps each token in some 300 bytes."""
MAX_HEADER_BYTES = 2**16
IDLE_SECONDS = 30
"""How long an unused connection is kept open."""
UNUSABLE_PROXY = (
    "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
    "Its URL must begin with http://, https://, socks5:// or socks5h://."
)

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_SOCKS_ERRORS = (
    aiohttp_socks.ProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
)
_BLOCK_BYTES = 2**12
"""The size of the blocks in which a stream is compressed in memory, as its events are alike."""


async def post(url: str, body: object, headers: Mapping[str, str], *, anywhere: bool) -> Response:
    """Send JSON, follow no redirect, and read the whole answer. Call it on the one event loop."""
    target = URL(url)
    proxy = _proxy_for(target) if anywhere else None
    socks = proxy if proxy and proxy.scheme == "socks5" else None
    try:
        async with _pool(anywhere, socks).post(
            target,
            data=json.dumps(body, ensure_ascii=False, allow_nan=False).encode(),
            headers=HEADERS | {name.lower(): value for name, value in headers.items()},
            proxy=None if socks else proxy,
            allow_redirects=False,
        ) as answer:
            return Response(answer.status, await _read(answer), answer.headers)
    except aiohttp.ClientConnectorDNSError as error:
        raise UnreachableError(f"{error.host} is not a known host.") from error
    except aiohttp.ClientConnectorCertificateError as error:
        raise UnreachableError(str(error.certificate_error)) from error
    except aiohttp.ClientConnectorError as error:
        raise UnreachableError(error.strerror or repr(error.os_error)) from error
    except aiohttp.ClientHttpProxyError as error:  # Its own text has the proxy's URL.
        raise UnreachableError(f"The proxy answered {error.status}.") from error
    except _SOCKS_ERRORS as error:
        raise UnreachableError(str(error)) from error
    except aiohttp.ClientResponseError as error:  # It quotes the answer, and may cut a key short.
        raise ConnectionError("The answer is not valid HTTP.") from error


@cache
def _pool(anywhere: bool, socks_proxy: URL | None) -> aiohttp.ClientSession:
    """Return the shared connection pool for calls with these settings.

    Calls that may reach only public addresses have their own, so they never reuse an unchecked
    connection.
    """
    if socks_proxy:
        connector: aiohttp.TCPConnector = aiohttp_socks.ProxyConnector.from_url(
            str(socks_proxy), rdns=True, limit=0, keepalive_timeout=IDLE_SECONDS
        )
    else:
        connector = aiohttp.TCPConnector(
            limit=0,
            keepalive_timeout=IDLE_SECONDS,
            use_dns_cache=False,
            resolver=Resolver(public_only=not anywhere),
            socket_factory=None if anywhere else address_guard.public_socket,
        )
    pool = aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        auto_decompress=False,
        max_line_size=MAX_HEADER_BYTES,
        max_field_size=MAX_HEADER_BYTES,
    )
    atexit.register(_close, pool)
    return pool


def _close(pool: aiohttp.ClientSession) -> None:
    with suppress(event_loop.DeadlineError):
        event_loop.run(pool.close(), 1)


def _proxy_for(target: URL) -> URL | None:
    """Return the operator's proxy for an address. This machine is always reached without one."""
    if _LOOPBACK.fullmatch(target.host or ""):
        return None
    proxies = getproxies_environment()
    named = proxies.get(target.scheme) or proxies.get("all")
    if not named or proxy_bypass_environment(urlsplit(str(target)).netloc, proxies):
        return None
    try:
        proxy = URL(named if "://" in named else f"http://{named}")
    except ValueError:
        raise RefusedError(UNUSABLE_PROXY) from None
    if not proxy.host or proxy.scheme not in ("http", "https", "socks5", "socks5h"):
        raise RefusedError(UNUSABLE_PROXY)
    if proxy.scheme.startswith("socks"):
        return proxy.with_scheme("socks5").with_port(proxy.port or 1080)
    return proxy


async def _read(answer: aiohttp.ClientResponse) -> bytes:
    if answer.headers.get("content-encoding", "identity") != "identity":
        raise UnreadError("The answer is compressed, though we asked that it not be.")
    is_stream = answer.headers.get("content-type", "").startswith("text/event-stream")
    most = MAX_STREAM_BYTES if is_stream else MAX_BODY_BYTES
    blocks, latest, size = [], bytearray(), 0
    async for chunk in answer.content.iter_any():
        if (size := size + len(chunk)) > most:
            raise UnreadError(f"The answer is larger than {most // 2**20} MiB.")
        latest += chunk
        if is_stream and len(latest) > _BLOCK_BYTES:
            blocks.append(_compressed(latest))
            latest.clear()
    return b"".join([*map(zlib.decompress, blocks), latest])


def _compressed(block: bytearray) -> bytes:
    # A small window is enough for repeated events, and takes far less memory to set up.
    compressor = zlib.compressobj(level=1, wbits=11, memLevel=3)
    return compressor.compress(block) + compressor.flush()
