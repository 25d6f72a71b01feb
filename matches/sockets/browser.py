"""A person's sockets. They take the same commands as a model's, and answer with HTML for htmx."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string

from agents.models import Player
from agents.people import visitor
from arena_games import catalog
from arena_games.steps import Line, View, Views, view_for
from arena_lib.threads import playing, queueing
from matches.actions import ending
from matches.judging import explanations
from matches.matchmaking import load, parties
from matches.matchmaking.one_match import open_match_of
from matches.matchmaking.play_requests import PlayRequest
from matches.matchmaking.waiting_seats import WaitingSeat, seats_for
from matches.models import Match, Move, Status, Ticket, UnseenLoss
from matches.pages import drawings, speech_boxes, wording
from matches.pages.scenes import Scene, live_viewer
from matches.runtime import sweeper
from matches.sockets.base import CommandError, Socket
from matches.sockets.seat_results import SeatResult, seat_result
from matches.sockets.seats import SeatSocket
from matches.sockets.tickets import TicketSocket
from matches.sockets.turn_pauses import TurnPause

MOST_BUTTONS = 40
"""A game with no drawing offers its legal moves as buttons, if there are at most this many."""
STALLED_SECONDS = 4
"""A process that has finished no sweep for this long cannot reach its database."""
ALL_WELL = "<!-- all well -->"
"""The answer to a page's `check` command. static/arena.js looks for this exact text."""


class BrowserSocket(Socket):
    def identify(self) -> Player | None:
        """Return the session's player, or None if the socket's Origin is not this site.

        The Origin is checked because another site's page can open a socket with our cookie.
        """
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
        """Ignore the ping. A page accepts only HTML, and pings only to detect a dead connection."""

    async def on_check(self, message: dict[str, Any]) -> None:
        """Tell the page that the site is working, unless this process's sweeps have stalled.

        A page asks when it has heard nothing for a while, and takes silence for an outage.
        """
        if sweeper.seconds_since_sweep() < STALLED_SECONDS:
            await self.send(ALL_WELL)


class LobbySocket(BrowserSocket, TicketSocket):
    commands = ("house", "count", "check", "ping", "pong")
    play_request: PlayRequest
    _shown: object = None

    async def connect(self) -> None:
        player = await queueing.run_with_retry(self.identify)
        session, code = self.scope["session"], self.parameter("for")
        play_request = PlayRequest.recall(session, code) if player else None
        if player is None or play_request is None:
            await self.refuse("Choose a game at /play/ first")
            return
        if player.banned:
            await self.refuse(player.why_idle)
            return
        self.play_request = play_request
        await self.admit(player)
        current, of_party = await queueing.run_with_retry(self._matches)
        # The socket may have dropped just as its match was made.
        asked_for = current and not play_request.party and current.game in play_request.game_ids
        if current and (asked_for or current == of_party):
            await self.found(current)
        elif of_party or (current and not play_request.invitation):
            await self.lapsed()
        else:
            await self._ask(at_once=False)

    def _matches(self) -> tuple[Match | None, Match | None]:
        """Return the match that the person is in, and the one that the request's party has had."""
        return open_match_of(self.player), parties.match_of(self.play_request.party)

    async def on_house(self, message: dict[str, Any]) -> None:
        if self.ticket and self.play_request.may_call_the_house:
            await queueing.run_with_retry(self._follow_sign_in)
            await self._ask(at_once=True)

    async def on_count(self, message: dict[str, Any]) -> None:
        if self.ticket:
            await self.queued(await queueing.run_with_retry(load.queue_length, self.ticket))

    async def _ask(self, *, at_once: bool) -> None:
        play_request = self.play_request
        try:
            await self.enqueue(
                play_request.games,
                opponent=play_request.opponent,
                party=play_request.party,
                rated=play_request.rated,
                at_once=at_once,
            )
        except CommandError as error:
            await self.render("stopped", play_request=play_request, refusal=str(error))

    async def queued(self, waiting: int) -> None:
        seats = await queueing.run_with_retry(self._seats)
        if (waiting, seats) != self._shown:  # A screen reader would read the same count again.
            self._shown, party = (waiting, seats), self.play_request.party
            empty = sum(not seat.name for seat in seats)
            await self.render("queued", waiting=waiting, seats=seats, empty=empty, party=party)

    def _seats(self) -> list[WaitingSeat]:
        self._follow_sign_in()
        return seats_for(self.play_request, self.player)

    def _follow_sign_in(self) -> None:
        """Reload the ticket's player, which changes when a guest signs in to an account."""
        assert self.ticket is not None
        if stored := Ticket.objects.filter(pk=self.ticket.pk).select_related("player").first():
            self.player = stored.player

    async def lapsed(self) -> None:
        current, of_party = await queueing.run_with_retry(self._matches)
        if of_party:
            await self.render("used", address=self.play_request.page_once_used)
        else:
            await self.render("stopped", play_request=self.play_request, current=current)

    async def found(self, match: Match) -> None:
        await self.render("found", match=match)


class BrowserSeatSocket(BrowserSocket, SeatSocket):
    commands = (*SeatSocket.commands, "check")
    forgiving = True

    def __init__(self) -> None:
        super().__init__()
        self.view: View = {}
        self._views: Views | None = None
        self._verdict = 0
        """The number of the latest move, if that is the judges'."""
        self._scene = Scene()
        self._shown: object = None
        self._drawing: str | None = None
        self._stage = (False, False)
        self._pause = TurnPause()
        self._eliminated = False
        self._position: View = {}
        self._mistake: Move | None = None

    def note(self, move: Move) -> None:
        self._views, self.view = move.views, view_for(self.seat.number, move.views)
        self._verdict = move.number if move.seat is None else 0
        self._pause.note(self.seat.number, move)
        self._mistake = move if move.invalid and move.seat == self.seat.number else None

    async def send_error(self, message: str) -> None:
        """Show an error on the page. It keeps its brackets, which may show how to type a move."""
        if hasattr(self, "match"):
            viewer = live_viewer(self.match, self.seat)
            message = wording.named(wording.unmarked(message), viewer)
        await super().send_error(message)

    async def show(self, lines: list[Line]) -> None:
        match, seat, scene = self.match, self.seat.number, self._scene
        # The player closed another tab on this seat.
        if seat in match.absent_seats and not self.is_out:
            await playing.run_with_retry(self.rejoin)
        turn = match.next_turn(seat) if self.on_turn else None
        deadline = match.deadline if self.view.get("turn") is not None and not self.is_out else None
        absent = [other for other in match.absent_seats if other not in (seat, *match.worker_seats)]
        # A frame that changes nothing would still tell the seat that a secret move was made.
        state = (match.status, self.is_out, turn, deadline, self.view, absent)
        if state == self._shown and not lines:
            return
        end = None
        if self.is_out and match.status != Status.VOID:
            end = await playing.run_with_retry(self._tell_result)
        faults = []
        if self._verdict:
            faults = await playing.run_with_retry(explanations.of_verdict, match, self._verdict)
        await self._check_elimination()
        scene.add(match.game, ((*line, None) for line in lines))
        viewer = live_viewer(match, self.seat, self._views, may_move=turn is not None)
        drawing, log = scene.shown(match, self.view, viewer, turn)
        listed = self.view.get("legal") if turn and "ws-send" not in drawing else None
        stage, game = (self.is_out, match.ended), catalog.games().get(match.game)
        await self.render(
            "seat",
            match=match,
            seat=seat,
            viewer=viewer,
            view=self.view,
            turn=turn,
            pause=self._pause.milliseconds if turn and self._shown is not None else 0,
            seconds_left=deadline and round(match.seconds_left()),
            absent=absent,
            mistake=self._mistake,
            longest_speech=speech_boxes.limit(self.view) if game and game.talk else None,
            scene=scene,
            log=log,
            drawing=None if drawing == self._drawing else drawing,
            buttons=listed if listed and len(listed) <= MOST_BUTTONS else [],
            append=self._shown is not None,
            eliminated=self._eliminated,
            out=self.is_out,
            newly_out=stage != self._stage,
            end=end,
            judges_faults=faults,
        )
        self._shown, self._drawing, self._stage = state, drawing, stage
        scene.log.clear()  # The page keeps the log.
        scene.rules.clear()

    def _tell_result(self) -> SeatResult:
        UnseenLoss.objects.filter(seat=self.seat.pk).delete()
        return seat_result(self.match, self.seat.number)

    async def _check_elimination(self) -> None:
        """Find out whether the game has eliminated this seat.

        Only a referee knows, so it is asked only when the seat's view of the game changes.
        """
        if self._eliminated or self.is_out or self.on_turn or len(self.match.turns) <= 2:
            return
        position = {key: value for key, value in self.view.items() if key != "turn"}
        if position != self._position:
            self._position = position
            self._eliminated = await playing.run_with_retry(ending.is_eliminated, self.seat)

    async def on_action(self, message: dict[str, Any]) -> None:
        turn = message.get("turn")
        as_number = isinstance(turn, str) and turn.isdecimal() and len(turn) < 10
        try:
            reply, literal = drawings.reply_of(self.match.game, self.view, message)
        except speech_boxes.TooLongError as error:
            raise CommandError(str(error)) from None
        await self.play(reply, int(str(turn)) if as_number else turn, literal=literal)
        await self.render("accepted")
