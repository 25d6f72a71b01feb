"""A person's sockets. They take the same commands as a model's, and answer with HTML for htmx."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string

from agents.models import Player
from agents.people import visitor
from arena_games.steps import Line
from arena_lib.threads import playing, queueing
from matches.matchmaking.play_requests import PlayRequest, open_match_of
from matches.models import Match, Status
from matches.pages import drawings
from matches.pages.scenes import Scene, live_viewer
from matches.runtime import load
from matches.sockets.base import CommandError, Socket
from matches.sockets.seat_results import seat_result
from matches.sockets.seats import SeatSocket
from matches.sockets.tickets import TicketSocket

MOST_BUTTONS = 40
"""A game with no drawing offers its legal moves as buttons, if there are at most this many."""


class BrowserSocket(Socket):
    def identify(self) -> Player | None:
        """Another site's page can open a socket with our cookie, so its Origin must be ours."""
        host = self.header("host")
        ours = [settings.ARENA_PUBLIC_URL] if settings.ARENA_PUBLIC_URL else []
        if self.header("origin") in (ours or [f"http://{host}", f"https://{host}"]):
            return visitor(self.scope["session"], self.scope["user"] or AnonymousUser())
        return None

    async def render(self, template: str, **context: Any) -> None:
        await self.send(render_to_string(f"matches/frames/{template}.html", context))

    async def send_error(self, message: str) -> None:
        await self.render("notice", notice=message)

    async def on_ping(self, message: dict[str, Any]) -> None:
        """No pong: a page accepts only HTML, and pings only to detect a dead connection."""


class LobbySocket(BrowserSocket, TicketSocket):
    commands = ("house", "count", "ping", "pong")
    play_request: PlayRequest
    _waiting = 0

    async def connect(self) -> None:
        player = await queueing.run_with_retry(self.identify)
        play_request = PlayRequest.recall(self.scope["session"]) if player else None
        if player is None or play_request is None:
            await self.refuse("Choose a game at /play/ first")
            return
        if player.banned:
            await self.refuse(player.why_idle)
            return
        self.play_request = play_request
        await self.admit(player)
        if match := await queueing.run_with_retry(open_match_of, player):
            await self.found(match)
            return
        try:
            await self._ask(at_once=False)
        except CommandError as error:
            await self.send_error(str(error))

    async def on_house(self, message: dict[str, Any]) -> None:
        if self.ticket:
            await self._ask(at_once=True)

    async def on_count(self, message: dict[str, Any]) -> None:
        if self.ticket:
            await self.queued(await queueing.run_with_retry(load.queue_length, self.ticket))

    async def _ask(self, *, at_once: bool) -> None:
        play_request = self.play_request
        await self.enqueue(
            play_request.games,
            opponent=play_request.opponent,
            party=play_request.party,
            rated=play_request.rated,
            at_once=at_once,
        )

    async def queued(self, waiting: int) -> None:
        if waiting != self._waiting:  # A screen reader would read out an unchanged count again.
            self._waiting = waiting
            await self.render("queued", waiting=waiting)

    async def found(self, match: Match) -> None:
        await self.render("found", match=match)


class BrowserSeatSocket(BrowserSocket, SeatSocket):
    forgiving = True

    def __init__(self) -> None:
        super().__init__()
        self._scene = Scene()
        self._shown: object = None
        self._drawing: str | None = None

    async def show(self, lines: list[Line]) -> None:
        match, seat, scene = self.match, self.seat.number, self._scene
        # The player closed another tab on this seat.
        if seat in match.absent_seats and not self.is_out:
            await playing.run_with_retry(self.rejoin)
        turn = match.next_turn(seat) if self.on_turn else None
        deadline = match.deadline if self.view.get("turn") is not None and not self.is_out else None
        absent = [other for other in match.absent_seats if other not in (seat, *match.worker_seats)]
        # A frame that changes nothing would still tell the seat that a secret move was made.
        state = (match.status, self.is_out, turn, deadline, self.view, absent, match.rematch_by)
        if state == self._shown and not lines:
            return
        end = None
        if self.is_out and match.status != Status.VOID:
            end = await playing.run_with_retry(seat_result, match, seat)
        scene.add((*line, None) for line in lines)
        viewer = live_viewer(match, seat, may_move=turn is not None)
        drawing = scene.drawing(match, self.view, viewer, turn)
        listed = self.view.get("legal") if turn and "ws-send" not in drawing else None
        await self.render(
            "seat",
            match=match,
            seat=seat,
            viewer=viewer,
            view=self.view,
            turn=turn,
            seconds_left=deadline and round(match.seconds_left()),
            absent=absent,
            scene=scene,
            drawing=None if drawing == self._drawing else drawing,
            buttons=listed if listed and len(listed) <= MOST_BUTTONS else [],
            append=self._shown is not None,
            out=self.is_out,
            end=end,
        )
        self._shown, self._drawing = state, drawing
        scene.log.clear()  # The page keeps the log.
        scene.rules.clear()

    async def on_action(self, message: dict[str, Any]) -> None:
        turn = message.get("turn")
        as_number = isinstance(turn, str) and turn.isdecimal() and len(turn) < 10
        reply = (
            message["action"]
            if "action" in message
            else drawings.compose(self.match.game, self.view, message)
        )
        await self.play(reply, int(str(turn)) if as_number else turn)
        await self.render("accepted")
