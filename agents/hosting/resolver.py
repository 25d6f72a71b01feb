"""DNS lookups of endpoints' host names, for the HTTP client."""

import asyncio
import socket

from aiohttp.abc import AbstractResolver, ResolveResult

from agents.hosting.address_guard import PRIVATE_ADDRESS, is_public
from agents.hosting.call_errors import RefusedError


class Resolver(AbstractResolver):
    """A DNS resolver on the loop's threads, which can refuse a name that has a private address."""

    def __init__(self, *, public_only: bool) -> None:
        self._public_only = public_only

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        # uvloop's own lookups share four threads, which one slow name server could hold.
        found = await asyncio.to_thread(socket.getaddrinfo, host, port, family, socket.SOCK_STREAM)
        addresses = {str(address[0]): kind for kind, *_, address in found}
        if self._public_only and not all(map(is_public, addresses)):
            raise RefusedError(PRIVATE_ADDRESS)
        return [
            ResolveResult(hostname=host, host=address, port=port, family=kind, proto=0, flags=0)
            for address, kind in addresses.items()
        ]

    async def close(self) -> None:
        pass
