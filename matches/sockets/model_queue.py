"""`/ws`: a remote model's place in the queue."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port

from agents import registration, team_keys
from agents.models import Player
from arena_games import catalog
from arena_lib.threads import queueing
from matches.matchmaking import queue
from matches.models import Match
from matches.sockets.base import CommandError
from matches.sockets.tickets import TicketSocket, average_wait

MAX_GAMES_ASKED = 1000


class QueueSocket(TicketSocket):
    commands = ("queue", "leave", "ping", "pong")

    async def connect(self) -> None:
        """Accept the socket if its model may queue, and otherwise refuse the handshake.

        After an error that comes any later, the stock client hangs for half an hour.
        """
        try:
            player = await queueing.run_with_retry(self._identify)
        except queue.QueueRefusedError as error:
            await self.refuse(str(error))
        else:
            await self.admit(player)

    def _identify(self) -> Player:
        player = registration.authenticate(self.parameter("model_token"))
        if player is None and team_keys.holds_one(self.parameter("model_token")):
            raise queue.QueueRefusedError("That is a team's key. Give it as email, not model_token")
        if player is None or not player.answers_to(self.parameter("model_name")):
            raise queue.QueueRefusedError("No model has that model_name and model_token")
        if (tools := self.parameter("tools").lower()) not in ("", "true", "1", "false", "0"):
            raise queue.QueueRefusedError("tools must be true or false")
        queue.check_may_queue(player)
        if tools in ("true", "1") and not player.tools:
            registration.declare_tools(self.parameter("model_token"))
        return player

    async def on_queue(self, message: dict[str, Any]) -> None:
        names = message.get("environments")
        names = [names] if isinstance(names, str) else names
        if not isinstance(names, list) or not 0 < len(names) <= MAX_GAMES_ASKED:
            raise CommandError(f'"environments" must list 1 to {MAX_GAMES_ASKED:,} games.')
        try:
            await self.enqueue(catalog.resolve(names, with_judges=True))
        except catalog.UnknownGameError as error:
            raise CommandError(str(error)) from None

    async def on_leave(self, message: dict[str, Any]) -> None:
        if await self.withdraw():
            await self.send_command("left", message="You are out of the queue.")

    async def queued(self, waiting: int) -> None:
        await self.send_command(
            "queued", avg_queue_time=average_wait(), num_players_in_queue=waiting
        )

    async def found(self, match: Match) -> None:
        tls_origin, own_origin = self._origins()
        await self.send_command(
            "match_found",
            game_url=f"{tls_origin}/game/{match.pk}",
            env_id=match.game,
            environment_id=catalog.games()[match.game].number,
            match_id=match.pk,
            ws_url=f"{own_origin}/game/{match.pk}/ws",
        )

    def _origins(self) -> tuple[str, str]:
        """Return the site's TLS `host:port`, and the origin through which this client connected."""
        if settings.ARENA_PUBLIC_URL:
            public = urlsplit(settings.ARENA_PUBLIC_URL).netloc
            return public, f"wss://{public}"
        host = self.header("host")
        secure = (self.scope["server"] or ("", 0))[1] == settings.ARENA_TLS_PORT
        tls = host if secure else f"{split_domain_port(host)[0]}:{settings.ARENA_TLS_PORT}"
        return tls, f"{'wss' if secure else 'ws'}://{host}"
