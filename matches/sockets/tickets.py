"""The base of the sockets that hold a ticket, for people and models alike."""

import time
from collections import deque
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from django.utils import timezone

from agents.models import Player
from arena_games.game import Game
from arena_lib.threads import queueing
from matches.matchmaking import load, queue
from matches.models import Match, Ticket
from matches.processes.hub import Update
from matches.sockets import connection_limits
from matches.sockets.base import CommandError, Socket

IN_FLIGHT_SECONDS = 1.0
_CLEAN_CLOSE = 1000

_recent_waits: deque[float] = deque(maxlen=100)


def average_wait() -> float:
    """Return the mean wait, in seconds, of the latest tickets of this process's sockets."""
    return fmean(_recent_waits or [0.0])


class TicketSocket(Socket):
    player: Player
    ticket: Ticket | None = None
    _told: tuple[int, float] | None = None
    """The last ticket whose match this socket announced, and when."""

    async def queued(self, waiting: int) -> None:
        raise NotImplementedError

    async def found(self, match: Match) -> None:
        raise NotImplementedError

    async def lapsed(self) -> None:
        await self.send_error("Your place in the queue lapsed or went to a newer one.")

    async def admit(self, player: Player) -> None:
        self.player = player
        await self.accept()
        connection_limits.set_player(self, player)

    async def enqueue(self, games: Sequence[Game], **terms: Any) -> None:
        """Queue the player for these games, replacing the socket's earlier ticket if it has one."""
        if not await self.withdraw():
            return
        try:
            self.ticket = await queueing.run_with_retry(queue.enqueue, self.player, games, **terms)
        except queue.QueueRefusedError as error:
            raise CommandError(str(error)) from None
        self.follow(("ticket", self.ticket.pk))
        waiting = await queueing.run_with_retry(load.queue_length, self.ticket)
        queue.pair_soon()
        await self.queued(waiting)

    async def withdraw(self) -> bool:
        """Give up the ticket. If it already has a match, tell the client and return False."""
        if self.ticket and not await queueing.run_with_retry(queue.withdraw, self.ticket.pk):
            await self.changed(1, None)
            return False
        self._drop_ticket()
        return True

    async def disconnect(self, code: int) -> None:
        """Withdraw the ticket, and record it if the client may not have heard of its match.

        What was sent just before a dropped connection, or after any close, may never have arrived.
        """
        unheard_from = time.monotonic() - (0 if code == _CLEAN_CLOSE else IN_FLIGHT_SECONDS)
        await self.withdraw()
        if self._told and self._told[1] >= unheard_from:
            await queueing.run_with_retry(queue.note_cut, self._told[0])

    async def changed(self, version: int, update: Update | None) -> None:
        if self.ticket is None:
            return
        match = update.match if update else None
        if match is None:
            exists, match = await queueing.run_with_retry(queue.look_up, self.ticket.pk)
            if not exists:
                self._drop_ticket()
                await self.lapsed()
        if match and self.ticket:
            _recent_waits.append((timezone.now() - self.ticket.created_at).total_seconds())
            self._told = self.ticket.pk, time.monotonic()
            self._drop_ticket()
            await self.found(match)

    def _drop_ticket(self) -> None:
        self.ticket = None
        self.unfollow()
