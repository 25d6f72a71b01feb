"""The limits on this process's sockets, and closing those whose player may no longer have them."""

import math
import time
from collections import Counter
from typing import Protocol

from django.conf import settings

from agents.models import Player
from agents.queries import token_hashes
from arena_lib.threads import in_slices, upkeep

SOCKETS_AN_ADDRESS = 1_000
MESSAGES_A_SECOND = 20
MESSAGE_BURST = 200
TOO_FAST = 4429
REVOKED = 4403
CROWD_SECONDS = 0.05

open_sockets: Counter[str] = Counter()
"""By address."""


class Vouched(Protocol):
    async def expel(self, code: int, reason: str) -> None: ...


_vouched: dict[Vouched, Player] = {}
_crowded_at = [-math.inf]


class Allowance:
    """A token bucket. A socket gets its token back for a move, so fast play is never refused."""

    def __init__(self) -> None:
        self._tokens, self._at = float(MESSAGE_BURST), time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._tokens = min(MESSAGE_BURST, self._tokens + (now - self._at) * MESSAGES_A_SECOND) - 1
        self._at = now
        return self._tokens >= 0 or not settings.ARENA_RATE_LIMITS

    def refund(self) -> None:
        self._tokens += 1


def note_crowd() -> None:
    _crowded_at[0] = time.monotonic()


def wait_out_crowd() -> None:
    """Block while connections wait to be accepted. A new match's seats would be behind them."""
    while time.monotonic() - _crowded_at[0] < CROWD_SECONDS:
        time.sleep(CROWD_SECONDS / 2)


def has_room(address: str) -> bool:
    return open_sockets[address] < SOCKETS_AN_ADDRESS or not settings.ARENA_RATE_LIMITS


def arrive(address: str) -> None:
    open_sockets[address] += 1


def vouch(socket: Vouched, player: Player) -> None:
    _vouched[socket] = player


def depart(socket: Vouched, address: str) -> None:
    _vouched.pop(socket, None)
    open_sockets[address] -= 1
    if not open_sockets[address]:
        del open_sockets[address]


async def expel_the_revoked() -> None:
    for sockets in in_slices(list(_vouched)):
        players = {socket: _vouched[socket] for socket in sockets if socket in _vouched}
        tokens = await upkeep.run(token_hashes, [each.pk for each in players.values()])
        for socket, player in players.items():
            if tokens.get(player.pk) != player.token_hash and _vouched.pop(socket, None):
                why = "The token was replaced." if player.pk in tokens else "This player is banned."
                await socket.expel(REVOKED, why)
