"""The base of the sockets that hold a seat, for people and models alike."""

import asyncio
import time
import uuid
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, ClassVar

from prometheus_client import Histogram

from agents.models import Player
from arena_games.steps import Line, lines_for
from arena_lib import failures
from arena_lib.batches import Batcher
from arena_lib.threads import RETRY_SECONDS, moving, playing
from matches.actions import ending, joining, moving_together, saving, unstored_replies
from matches.actions.moving import MoveRefusedError, storable, submit_move
from matches.actions.moving_together import Reply
from matches.models import Match, Move, Seat, Status
from matches.processes import proxy, waits
from matches.processes.hub import Update
from matches.sockets import connection_limits, updates
from matches.sockets.base import CommandError, Socket

MOVE_SECONDS = Histogram("arena_move_seconds", "From a socket's reply to its commit or refusal.")
HELD_UP = (
    "The site cannot store moves at the moment. Stay connected: yours will be played as soon as "
    "it can, and you will not lose on time."
)

_joins = Batcher(joining.join_together, playing, spacing=0.05)
_moves = Batcher(moving_together.play, moving, spacing=0.025)
_endings = Batcher(moving_together.commit, playing, spacing=0.05)


class SeatSocket(Socket):
    commands: ClassVar[tuple[str, ...]] = ("action", "leave", "ping", "pong")
    forgiving = False
    columns: tuple[str, ...] = updates.SHOWN
    _refusal = "No seat in this match has that token"

    seat: Seat
    match: Match

    def __init__(self) -> None:
        super().__init__()
        self._id = uuid.uuid4().hex
        self._version = -1
        self._last_move = -1
        self._last_turn_played = 0

    def identify(self) -> Player | None:
        raise NotImplementedError

    def note(self, move: Move) -> None:
        """Let a subclass record a move. It is called once for each, in order, before `show`."""

    async def show(self, lines: list[Line]) -> None:
        """Present `self.match`, and the lines that are new to this socket."""
        raise NotImplementedError

    async def connect(self) -> None:
        match_id = int(self.scope["url_route"]["kwargs"]["match_id"])
        self.follow(("match", match_id))  # Subscribe before reading, so that no change is missed.
        with waits.serving_a_seat(match_id):
            so_far = await self._take_seat(match_id)
        if so_far is None:
            self.unfollow()
            await self.refuse(self._refusal)
            return
        await self.accept()
        connection_limits.set_player(self, self.seat.player)
        await self._apply(so_far)

    async def _take_seat(self, match_id: int) -> Update | None:
        player = await playing.run_with_retry(self.identify)
        if player is None:
            return None
        if player.banned:
            self._refusal = player.why_idle
            return None
        joined = await _joins.run_with_retry((match_id, player.pk, self._id))
        if joined is None:
            return None
        self.seat, update = joined
        self.seat.player = player
        self.seat.stand_in = None  # What this socket sends is never the stand-in's move.
        if update.moves or update.match.status == Status.WAITING:
            return update
        return await playing.run_with_retry(updates.with_moves, update.match, -1, self.columns)

    def rejoin(self) -> Match:
        return joining.join(self.seat, self._id)

    async def disconnect(self, code: int) -> None:
        if self._version >= 0 and not self.match.ended:
            record = joining.note_drop if await proxy.has_stopped(self.scope) else joining.hang_up
            await playing.run_with_retry(record, self.seat, self._id)

    def has_seen(self, version: int) -> bool:
        return version <= self._version

    async def changed(self, version: int, update: Update | None) -> None:
        if update is None or not self._comes_next(version, update):
            with waits.serving_a_seat(self.seat.match_id):
                wanted = updates.Wanted(self.seat.match_id, self._last_move, self.columns)
                update = await updates.reads.run_with_retry(wanted)
        await self._apply(update)

    def _comes_next(self, version: int, update: Update) -> bool:
        has_opening = self._last_move >= 0 or (update.moves and update.moves[0].number == 0)
        return version == self._version + 1 and bool(has_opening)

    async def _apply(self, update: Update) -> None:
        self.match, self._version = update.match, update.match.version
        number, moves = self.seat.number, update.moves
        for move in moves:
            self.note(move)
        if moves:
            self._last_move = moves[-1].number
        await self.show([line for move in moves for line in lines_for(number, move.messages)])

    @property
    def is_out(self) -> bool:
        """Whether the match has ended, or this seat has left it."""
        return self.match.ended or self.seat.number in self.match.worker_seats

    @property
    def on_turn(self) -> bool:
        return self.match.awaits(self.seat.number) and not self.is_out

    async def play(self, reply: object, turn: object, *, literal: bool = False) -> None:
        if not isinstance(reply, str):
            raise CommandError('"action" must be a string: your reply.')
        if turn is None:
            await self.catch_up()
            turn = self.match.next_turn(self.seat.number)  # So that a retry cannot play it twice.
        if type(turn) is not int or turn < 1:
            raise CommandError('"turn" must be the whole number that came with the observation.')
        in_time = self.on_turn and self.match.seconds_left() > 0
        held = waits.holding_a_reply(self.match.pk) if in_time else nullcontext()
        try:
            with held, MOVE_SECONDS.time():
                await self._commit(Reply(self.seat, storable(reply), self.match), turn, literal)
        except MoveRefusedError as error:
            raise CommandError(str(error)) from None
        if turn > self._last_turn_played:
            self._last_turn_played = turn
            self.rate_limit.refund()

    async def _commit(self, reply: Reply, turn: int, literal: bool) -> None:
        """Retry the reply until it is stored or refused, whatever else goes wrong.

        The seat's clock stands still meanwhile, since its player must reply again if this process
        dies. The player is told of a failure that does not pass at once.
        """
        started, was_told = time.monotonic(), False
        seconds_left = self.match.seconds_left() if self.on_turn else 0
        if self.on_turn and turn == self.match.next_turn(self.seat.number) and not literal:
            with suppress(Exception):  # A failure that lasts is met again below.
                if await _moves.run(reply) or (reply.ends_match and await _endings.run(reply)):
                    return None
        submit = partial(
            submit_move,
            self.seat,
            turn,
            reply.text,
            forgiving=self.forgiving,
            literal=literal,
            last_seen=reply.last_seen,
            stepped=reply.step,
        )
        while True:
            try:
                return await playing.run(submit)
            except MoveRefusedError:
                raise
            except Exception as error:
                if time.monotonic() > started + failures.PASSING_SECONDS:
                    unstored_replies.report(error)
                    if not was_told:
                        await self.send_error(HELD_UP)
                    was_told = True
            if seconds_left:
                with suppress(Exception):  # Then the heartbeat fails too, which stops every clock.
                    await playing.run(saving.hold_clock, reply.last_seen, seconds_left)
            await asyncio.sleep(RETRY_SECONDS)

    async def on_leave(self, message: dict[str, Any]) -> None:
        await playing.run_with_retry(ending.leave, self.seat)
