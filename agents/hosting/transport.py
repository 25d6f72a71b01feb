"""The HTTP client for endpoints: what it sends, where it may go and how much it reads."""

import asyncio
import ipaddress
import re
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cache

import httpx2

from arena_lib import resources

HEADERS = {"user-agent": "Arena", "accept-encoding": "identity"}
MAX_BODY_BYTES = 4 * 2**20
MAX_STREAM_BYTES = 48 * 2**20
"""A stream wraps each token in some 300 bytes."""
PRIVATE_ADDRESS = (
    "That is not a public address. Run the model as a remote one, or ask the operator to set "
    "ARENA_ALLOW_PRIVATE_ENDPOINTS=1."
)
UNUSABLE_PROXY = (
    "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
    "Its URL must begin with http://, https://, socks5:// or socks5h://."
)

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_WRAPS_IPV4 = [
    ipaddress.ip_network(prefix) for prefix in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")
]

Resolver = Callable[[str], Awaitable[list[str]]]


class RefusedError(Exception):
    """We would not make the request, or would not read its answer."""


class UnreadError(RefusedError):
    """The request was made, so the provider may charge for it."""


async def post(request: httpx2.Request, *, anywhere: bool) -> httpx2.Response:
    """Send the request as it is, follow no redirect, and read the whole answer."""
    async with _client(request.url.host, anywhere=anywhere) as client:
        response = await client.send(request, stream=True)
        try:
            _cap_body(response)
            await response.aread()
        finally:
            await response.aclose()
    return response


def _client(host: str, *, anywhere: bool) -> httpx2.AsyncClient:
    """It uses the operator's proxies only if it may go anywhere, and not to reach this machine."""
    try:
        return httpx2.AsyncClient(
            verify=_tls(),
            transport=None if anywhere else PublicOnly(httpx2.AsyncHTTPTransport(verify=_tls())),
            trust_env=anywhere and not _LOOPBACK.fullmatch(host),
            timeout=None,
            follow_redirects=False,
        )
    except (ValueError, httpx2.InvalidURL):
        raise RefusedError(UNUSABLE_PROXY) from None


def is_public(address: str) -> bool:
    """`is_private` alone would miss 100.64.0.0/10, and IPv4 addresses dressed as IPv6."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in prefix for prefix in _WRAPS_IPV4):
            return is_public(str(ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)))
        if ip.sixtofour or ip.teredo or ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


class PublicOnly(httpx2.AsyncBaseTransport):
    """Connects to the very address that it checked, so a name cannot change its answer between."""

    def __init__(self, network: httpx2.AsyncBaseTransport, resolver: Resolver = resolve) -> None:
        self._network, self._resolve = network, resolver

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        host = request.url.raw_host.decode()
        try:
            addresses = await self._resolve(host)
        except (OSError, UnicodeError) as error:
            if resources.shortage_behind(error):
                raise
            addresses = []
        if not all(map(is_public, addresses)):
            raise RefusedError(PRIVATE_ADDRESS)
        failure = httpx2.ConnectError(f"{host} is not a known host.")
        request.extensions["sni_hostname"] = host  # The certificate must still be the name's.
        for address in addresses:
            request.url = request.url.copy_with(host=address)
            try:
                return await self._network.handle_async_request(request)
            except httpx2.ConnectError as error:
                failure = error
        raise failure

    async def aclose(self) -> None:
        await self._network.aclose()


class _CappedBody(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream, most: int) -> None:
        self._body, self._most = body, most

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._body:
            if (size := size + len(chunk)) > self._most:
                raise UnreadError(f"The answer is larger than {self._most // 2**20} MiB.")
            yield chunk

    async def aclose(self) -> None:
        await self._body.aclose()


def _cap_body(response: httpx2.Response) -> None:
    if response.headers.get("content-encoding", "identity") != "identity":
        raise UnreadError("The answer is compressed, though we asked that it not be.")
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    streamed = response.headers.get("content-type", "").startswith("text/event-stream")
    response.stream = _CappedBody(response.stream, MAX_STREAM_BYTES if streamed else MAX_BODY_BYTES)


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
