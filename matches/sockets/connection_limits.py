"""Limits on this process's sockets, and closing those of banned players or replaced tokens."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Protocol

from django.conf import settings

from agents.models import BANNED, Player
from agents.queries import token_hashes
from arena_lib.threads import upkeep

SOCKETS_AN_ADDRESS = 1_000
MESSAGES_A_SECOND = 20
MESSAGE_BURST = 200
TOO_FAST = 4429
REVOKED = 4403
BACKLOG_SECONDS = 0.05
CHECKED_AT_ONCE = 1_000

open_sockets: Counter[str] = Counter()
"""How many sockets are open from each address."""
handshakes = 0
"""How many sockets have been neither accepted nor refused yet."""


class AuthenticatedSocket(Protocol):
    async def close_with_error(self, code: int, reason: str) -> None: ...


_players: dict[AuthenticatedSocket, Player] = {}
_backlog_at = [-math.inf]


class TokenBucket:
    """A socket's message rate limit. A move is refunded, so fast play is never refused."""

    def __init__(self) -> None:
        self._tokens, self._at = float(MESSAGE_BURST), time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._tokens = min(MESSAGE_BURST, self._tokens + (now - self._at) * MESSAGES_A_SECOND) - 1
        self._at = now
        return self._tokens >= 0 or not settings.ARENA_RATE_LIMITS

    def refund(self) -> None:
        self._tokens += 1


@contextmanager
def shaking_hands() -> Iterator[None]:
    global handshakes
    handshakes += 1
    try:
        yield
    finally:
        handshakes -= 1


def note_backlog() -> None:
    _backlog_at[0] = time.monotonic()


def wait_for_backlog() -> None:
    """Block while connections wait to be accepted.

    A new match's players would have to wait behind them to connect.
    """
    while time.monotonic() - _backlog_at[0] < BACKLOG_SECONDS:
        time.sleep(BACKLOG_SECONDS / 2)


def has_room(address: str) -> bool:
    return open_sockets[address] < SOCKETS_AN_ADDRESS or not settings.ARENA_RATE_LIMITS


def opened(address: str) -> None:
    open_sockets[address] += 1


def set_player(socket: AuthenticatedSocket, player: Player) -> None:
    _players[socket] = player


def closed(socket: AuthenticatedSocket, address: str) -> None:
    _players.pop(socket, None)
    open_sockets[address] -= 1
    if not open_sockets[address]:
        del open_sockets[address]


async def close_revoked() -> None:
    """Close the sockets of players who were banned or whose token was replaced.

    Each call checks the `CHECKED_AT_ONCE` sockets that have gone longest without a check.
    """
    players = dict(islice(_players.items(), CHECKED_AT_ONCE))
    if not players:
        return
    tokens = await upkeep.run(token_hashes, [each.pk for each in players.values()])
    for socket, player in players.items():
        if _players.pop(socket, None) is None:
            continue
        if tokens.get(player.pk) == player.token_hash:
            _players[socket] = player
        else:
            why = "The token was replaced." if player.pk in tokens else BANNED
            await socket.close_with_error(REVOKED, why)
