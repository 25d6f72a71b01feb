"""Keeping the calls of users' models away from private addresses, at every new connection."""

import ipaddress
import socket
from contextlib import suppress
from typing import Any

from agents.hosting.call_errors import RefusedError

PRIVATE_ADDRESS = (
    "That is not a public address. Run the model as a remote one, or ask the operator to set "
    "ARENA_ALLOW_PRIVATE_ENDPOINTS=1."
)

_WRAPS_IPV4 = [
    ipaddress.ip_network(prefix) for prefix in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")
]


def is_public(address: str) -> bool:
    """Return whether an address is one of the internet's. A form such as 127.1 never is.

    `is_private` alone would miss 100.64.0.0/10, and IPv4 addresses that are written as IPv6.
    """
    with suppress(ValueError):
        ip = ipaddress.ip_address(address)
        if isinstance(ip, ipaddress.IPv6Address):
            if any(ip in prefix for prefix in _WRAPS_IPV4):
                return is_public(str(ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)))
            if ip.sixtofour or ip.teredo or ip.is_site_local:
                return False
        return ip.is_global and not (ip.is_multicast or ip.is_reserved)
    return False


def public_socket(target: tuple[Any, ...]) -> socket.socket:
    """Open the socket for a new connection, unless the address that it will dial is not public.

    This sees the very address, whether it came from the URL or from a name that may change.
    """
    family, kind, protocol, _, (address, *_) = target
    if not is_public(address):
        raise RefusedError(PRIVATE_ADDRESS)
    return socket.socket(family, kind, protocol)
