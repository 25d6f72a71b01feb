"""Rate limits for an address or an account. The counts are shared through the cache."""

import ipaddress
import time
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from redis import RedisError


@dataclass(frozen=True)
class Limit:
    what: str
    times: int
    seconds: int

    def refusal(self, who: object) -> str:
        """Count one request, and return the message to refuse it with, or "" if it is allowed."""
        if not settings.ARENA_RATE_LIMITS:
            return ""
        window, elapsed = divmod(int(time.time()), self.seconds)
        key = f"limit:{self.what}:{who}:{window}".replace(" ", "-")
        try:
            cache.add(key, 0, self.seconds + 1)
            count = cache.incr(key)
        except (RedisError, ValueError):  # A cache outage must not lock anybody out.
            return ""
        if count <= self.times:
            return ""
        return (
            f"The limit is {self.times:,} {self.what} in {self.seconds:,} seconds. "
            f"Try again in {self.seconds - elapsed:,} seconds."
        )


NEW_MODELS = Limit("new models from one address", 300, 3600)
NEW_GUESTS = Limit("new guests from one address", 300, 3600)
FORKS = Limit("forks from one address", 60, 3600)
FIGURES = Limit("figures", 12, 60)
COMPARISONS = Limit("comparisons of runs", 60, 60)
RUN_FILES = Limit("logs and data sets of runs", 6, 60)
OWN_DATA = Limit("downloads of an account's data", 10, 3600)
MODEL_TESTS = Limit("tests", 10, 60)
ENDPOINT_CHECKS = Limit("checks of an endpoint", 30, 60)
BODY_TOO_LARGE = "The request is larger than 2.5 MB."
"""The message for a body over Django's default DATA_UPLOAD_MAX_MEMORY_SIZE."""
STALL_SECONDS = 300
"""A client that reads none of a response for this long is dropped."""


def address(peer: str, forwarded_for: str) -> str:
    """Return the client's address, or for IPv6 its /64 network, all of which one client may use.

    Behind our proxy, only the last forwarded one can be trusted: the proxy adds it, and a client
    can forge the rest.
    """
    if settings.ARENA_PUBLIC_URL and forwarded_for:
        peer = forwarded_for.rpartition(",")[2].strip()[:50]
    try:
        ip = ipaddress.IPv6Address(peer)
    except ValueError:
        return peer
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))


def address_of(request: HttpRequest) -> str:
    return address(request.META.get("REMOTE_ADDR", ""), request.headers.get("X-Forwarded-For", ""))


def hashed_address(request: HttpRequest) -> str:
    """Return a keyed hash of the client's address, to compare addresses without revealing them."""
    return salted_hmac("player address", address_of(request), algorithm="sha256").hexdigest()[:32]
