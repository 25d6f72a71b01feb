"""`/game/<id>/ws`: a remote model's seat."""

import asyncio
from functools import partial
from typing import Any, cast

from agents import registration
from agents.models import Player
from arena_games import catalog, prompts
from arena_games.steps import GAME, Line, MessageType
from arena_lib.batches import Batcher
from arena_lib.threads import playing
from matches.models import Move, Status
from matches.sockets.base import CommandError
from matches.sockets.seat_results import seat_results
from matches.sockets.seats import SeatSocket

LINGER_SECONDS = 0.5
"""The pause before closing. The stock client loses `game_over` if the close follows at once."""
THINKING_SECONDS = 1800
FEW_LINES = 100

_results = Batcher(seat_results, playing, spacing=0.05)


def _invalid_fields(move: Move) -> dict[str, Any] | None:
    if not move.invalid:
        return None
    return {"kind": move.invalid, "reason": move.why_invalid, "attempts_left": move.attempts_left}


class GameSocket(SeatSocket):
    # Most sockets never set these, and thousands of them are open.
    _style: prompts.Style | None = None
    _history: prompts.SeatHistory | None = None
    _has_pinged = False
    _closer: asyncio.Task[None] | None = None

    def __init__(self) -> None:
        super().__init__()
        self._unsent: list[Line] = []
        self._offset = 0
        self._invalid: dict[str, Any] | None = None
        self._turn_shown = 0
        self._owes_reply = False

    async def connect(self) -> None:
        if name := self.parameter("prompt"):
            try:
                self._style = prompts.Style(
                    cast(prompts.Format, name),
                    legal_moves=self.parameter("legal_moves").lower() not in ("false", "0"),
                    system_prompt=prompts.DEFAULT_SYSTEM_PROMPT,
                )
            except ValueError as error:
                await self.refuse(str(error))
                return
            self.columns += ("action", "fatal")
            self.columns += ("reply",) if prompts.repeats_replies(name) else ()
        await super().connect()

    def note(self, move: Move) -> None:
        if move.seat == self.seat.number:
            self._invalid = _invalid_fields(move)
        if self._style and (game := catalog.games().get(self.match.game)):
            self._history = self._history or prompts.SeatHistory(game, self.seat.number)
            reply = move.reply if prompts.repeats_replies(self._style.format) else ""
            self._history.add(move, move.seat, reply)

    def identify(self) -> Player | None:
        return registration.authenticate(self.parameter("token"))

    async def show(self, lines: list[Line]) -> None:
        self._unsent += lines
        turn = self.match.next_turn(self.seat.number)
        if self.is_out:
            await self._send_ending()
        elif self.on_turn and turn != self._turn_shown:
            self._turn_shown = turn
            lines, self._unsent = self._unsent, []
            # The stock client takes an empty list for no observation, and hangs.
            await self._observe(lines or [(GAME, "It is your turn.", MessageType.GAME_MESSAGE)])
            self._offset += len(lines)

    async def _observe(self, lines: list[Line], error_text: str = "") -> None:
        self._owes_reply = True
        extras: dict[str, Any] = {"invalid": self._invalid} if self._invalid else {}
        if self._style and self._history:
            build = partial(prompts.build, self._history, self._style)
            # A compact prompt extends the last one, which is quicker than switching threads.
            is_quick = self._style.format == "compact" and len(lines) < FEW_LINES
            extras["messages"] = build() if is_quick else await playing.run(build)
            extras["messages"][-1]["content"] += error_text and f"\n\n{error_text}"
            extras["legal_moves"] = prompts.listed_moves(self._history, self._style)
        await self.send_command(
            "observation",
            player_id=self.seat.number,
            observation=lines,
            turn=self._turn_shown,
            offset=self._offset,
            seconds_left=round(self.match.seconds_left(), 1),
            **extras,
        )

    async def on_action(self, message: dict[str, Any]) -> None:
        self._note_reply()
        try:
            await self.play(message.get("action"), message.get("turn"))
        except CommandError as error:
            await self.send_error(str(error))
            if self.on_turn:  # After an error the stock client waits for an observation.
                error_text = f"{error} Reply again."
                await self._observe([(GAME, error_text, MessageType.GAME_MESSAGE)], error_text)
        else:
            await self.send_command("action_ack")

    async def on_leave(self, message: dict[str, Any]) -> None:
        self._note_reply()
        await super().on_leave(message)

    def _note_reply(self) -> None:
        if self._closer and self._owes_reply:
            self._close_in(LINGER_SECONDS)
        self._owes_reply = False

    async def on_ping(self, message: dict[str, Any]) -> None:
        self._has_pinged = True
        await super().on_ping(message)

    async def disconnect(self, code: int) -> None:
        if self._closer:
            self._closer.cancel()
            self._closer = None  # Its traceback holds this socket, which would make a cycle.
        await super().disconnect(code)

    async def _send_ending(self) -> None:
        if self.match.status == Status.VOID:
            await self.send_command("timed_out", message=self.match.reason)
        else:
            end = await _results.run_with_retry((self.match, self.seat.number))
            await self.send_command(
                "game_over",
                outcome=end.outcome,
                reward=end.reward,
                reason=end.reason,
                trueskill_change=end.change,
                new_trueskill=end.mu,
                game_id=self.match.pk,
                opponents=",".join(each.player.name for each in end.opponents),
                opponents_ts=",".join(f"{each.mu:.3f}" for each in end.opponents),
                opponents_with_ids=",".join(f"{o.seat}:{o.player.name}" for o in end.opponents),
                final=end.final,
                player_id=self.seat.number,
                **({"invalid": self._invalid} if self._invalid else {}),
            )
        self.unfollow()
        # The stock client, which pings on connecting, reads nothing while its agent thinks. If it
        # found the ending and the close together it would lose the ending, so wait for its reply.
        self._owes_reply &= self._has_pinged
        self._close_in(THINKING_SECONDS if self._owes_reply else LINGER_SECONDS)

    def _close_in(self, seconds: float) -> None:
        if self._closer:
            self._closer.cancel()
        self._closer = asyncio.create_task(self._close_after(seconds))

    async def _close_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        await self.send_command("server_shutdown")
        await self.close(1000)
