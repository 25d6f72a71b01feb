"""A person's sockets. They take the same commands as a model's, and answer with HTML for htmx."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string

from agents.models import Player
from agents.people import visitor
from games import catalog
from games.steps import Line, MessageType
from matches import tables
from matches.farewell import farewell
from matches.models import Match, Status
from matches.sockets.base import CommandError, Socket, patiently
from matches.sockets.seats import SeatSocket
from matches.sockets.tickets import TicketSocket
from matches.wishes import Wish, open_match_of


class BrowserSocket(Socket):
    def identify(self) -> Player | None:
        """Another site's page can open a socket with our cookie, so its Origin must be ours."""
        origin = self.header("origin")
        ours = urlsplit(origin).netloc == self.header("host")
        if origin and (ours or origin == settings.ARENA_PUBLIC_URL):
            return visitor(self.scope["session"], self.scope["user"] or AnonymousUser())
        return None

    async def render(self, template: str, **context: Any) -> None:
        await self.send(render_to_string(f"matches/frames/{template}.html", context))

    async def complain(self, message: str) -> None:
        await self.render("notice", notice=message)


class LobbySocket(BrowserSocket, TicketSocket):
    commands = ("house", "ping", "pong")
    wish: Wish

    async def connect(self) -> None:
        player = await patiently(self.identify)
        wish = Wish.recall(self.scope["session"]) if player else None
        if player is None or wish is None:
            await self.refuse("Choose a game at /play/ first")
            return
        self.player, self.wish = player, wish
        await self.accept()
        if match := await patiently(open_match_of, player):
            await self.found(match)
            return
        try:
            await self.enqueue([wish.game], opponent=wish.opponent)
        except CommandError as error:
            await self.complain(str(error))

    async def on_house(self, message: dict[str, Any]) -> None:
        if self.ticket:
            await self.enqueue([self.wish.game], opponent=self.wish.opponent, at_once=True)

    async def queued(self, waiting: int) -> None:
        await self.render("queued", waiting=waiting)

    async def found(self, match: Match) -> None:
        await self.render("found", match=match)


class TableSocket(BrowserSocket, SeatSocket):
    forgiving = True

    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None
        self._started = False

    async def show(self, lines: list[Line]) -> None:
        match = self.match
        turn = match.next_turn(self.seat.number) if self.on_turn else None
        deadline = match.deadline if self.view.get("turn") is not None else None
        # A frame that changes nothing would still tell the seat that a secret move was made.
        picture = (match.status, self.is_out, turn, deadline, self.view)
        if picture == self._shown and not lines:
            return
        self._shown = picture
        end = None
        if self.is_out and match.status != Status.VOID:
            end = await patiently(farewell, match, self.seat.number)
        boards = [text for _, text, kind in lines if kind == MessageType.BOARD]
        await self.render(
            "table",
            match=match,
            game=catalog.games().get(match.game),
            seat=self.seat.number,
            view=self.view,
            turn=turn,
            seconds_left=deadline and not self.is_out and round(match.seconds_left()),
            table=tables.render(match.game, match.rules_version, self.view, self.seat.number, turn),
            board=boards[-1] if boards else "",
            rules=[text for _, text, kind in lines if kind == MessageType.PROMPT],
            log=[line for line in lines if line[2] not in (MessageType.BOARD, MessageType.PROMPT)],
            append=self._started,
            out=self.is_out,
            end=end,
        )
        self._started = True
        if match.ended:
            self.unfollow()

    async def on_action(self, message: dict[str, Any]) -> None:
        turn = message.get("turn")
        as_number = isinstance(turn, str) and turn.isdecimal() and len(turn) < 10
        reply = (
            message["action"] if "action" in message else tables.compose(self.match.game, message)
        )
        await self.play(reply, int(str(turn)) if as_number else turn)
        await self.render("accepted")
