"""One match, from the queue to its result, through any number of dropped connections."""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from arena_play.agents import Turn
from arena_play.prompts import Invalid, Prompt
from arena_play.registration import Identity
from arena_play.server import ArenaError, DroppedError, ReconnectingSocket

GAME = -1
MAX_REPLY_LENGTH = 100_000
"""The longest reply that the site accepts, in characters.

The site also reads only this much of the end of a hosted model's reply.
"""

Message = tuple[int, str, int]
"""A game message: its sender, text and type."""


@dataclass(frozen=True)
class Result:
    match_id: int
    game: str
    seat: int | None
    outcome: str
    """One of win, draw, loss or void."""
    reward: float | None
    reason: str
    rating: float | None
    rating_change: float
    opponents: str
    cost: float | None = None
    """The match's cost in USD, if the agent reported any."""


def as_prompt(messages: Sequence[Message]) -> str:
    return "".join(
        f"\n[{'GAME' if sender == GAME else f'Player {sender}'}] {text}"
        for sender, text, _ in messages
    )


def find_match(
    who: Identity,
    games: str | Sequence[str],
    *,
    known_up: bool = False,
    options: Mapping[str, str] = {},
) -> "Match":
    """Wait in the queue, with no timeout, and return the match that is found."""
    with closing(Ticket(who, games, known_up=known_up, options=options)) as ticket:
        while (match := ticket.wait()) is None:
            pass
        return match


class Ticket:
    """A place in the queue. It is lost when its socket drops, and `wait` then queues again."""

    def __init__(
        self,
        who: Identity,
        games: str | Sequence[str],
        *,
        known_up: bool,
        options: Mapping[str, str],
    ) -> None:
        self.games = [games] if isinstance(games, str) else list(games)
        self._who, self._options = who, options
        query = {"model_name": who.name, "model_token": who.token}
        query |= {"tools": "true"} if who.tools else {}
        self._socket = ReconnectingSocket(who.server, "/ws", query, known_up=known_up)
        self._asked = self._queued = False

    def wait(self, seconds: float | None = None) -> "Match | None":
        """Wait for a match, and return it.

        Return None on a timeout, or if the place in the queue was lost.
        """
        try:
            if not self._asked:
                self._socket.send("queue", environments=self.games)
                self._asked, self._queued = True, False
            while (message := self._socket.receive(seconds))["command"] != "error":
                if message["command"] == "match_found":
                    return self._match_in(message)
                self._queued = True
            if not self._queued:  # Otherwise the ticket lapsed in an outage.
                raise ArenaError(message["message"])
        except TimeoutError:
            return None
        except DroppedError:
            pass
        self._asked = False
        return None

    def give_up(self) -> "Match | None":
        """Leave the queue. Returns the match if one was found first, which must then be played."""
        with closing(self), suppress(DroppedError):
            if self._asked:
                self._socket.send("leave")
                while (message := self._socket.receive())["command"] != "left":
                    if message["command"] == "match_found":
                        return self._match_in(message)
        return None

    def close(self) -> None:
        self._socket.close()

    def _match_in(self, message: dict[str, Any]) -> "Match":
        return Match(self._who, message["match_id"], message["env_id"], self._options)


class Match:
    def __init__(
        self, who: Identity, match_id: int, game: str, options: Mapping[str, str] = {}
    ) -> None:
        self.id, self.game = match_id, game
        self.seat: int | None = None
        self.result: Result | None = None
        self.seen: list[Message] = []
        """The seat's history, with the reasons for any refused replies."""
        self.invalid: Invalid | None = None
        """Why the seat's last move was invalid, if it was."""
        query = {"token": who.token, **options}
        self._socket = ReconnectingSocket(who.server, f"/game/{match_id}/ws", query, known_up=True)
        self._asked_for_prompts = bool(options)
        self._messages: list[dict[str, str]] | None = None
        self._history_length = 0
        self._turn = 0
        self._legal_moves: list[str] | None = None
        self._deadline = 0.0
        self._reply: str | None = None
        self._is_sent = self._is_refused = False

    @property
    def seconds_left(self) -> float:
        return max(0.0, round(self._deadline - time.monotonic(), 1))

    @property
    def turn(self) -> Turn:
        prompt = self.prompt
        return Turn(
            prompt=prompt,
            messages=prompt.messages,
            legal_moves=self._legal_moves,
            game=self.game,
            match_id=self.id,
            seat=self.seat or 0,
            number=self._turn,
            seconds_left=self.seconds_left,
        )

    @property
    def prompt(self) -> Prompt:
        if self._messages is not None:
            return Prompt.of(self._messages, self.invalid)
        if self._asked_for_prompts and self.result is None:
            self.resign()
            raise ArenaError(
                "This site is too old to build prompts. Use make_online without prompt=."
            )
        return Prompt.of([{"role": "user", "content": as_prompt(self.seen)}], self.invalid)

    def advance(self, reply: str | None = None) -> None:
        """Send the reply, if any, and wait for the next turn or the end."""
        if not isinstance(reply, str) and self._turn:
            raise TypeError(f"A reply must be a str, not {type(reply).__name__}.")
        if reply is not None:
            self.answer(reply)
        while self.result is None and not self.wait():
            pass

    def answer(self, reply: str) -> None:
        """Store the reply to this turn, for the next call of `wait` to send."""
        self._reply, self._is_sent = reply[-MAX_REPLY_LENGTH:], False

    def wait(self, seconds: float | None = None) -> bool:
        """Send any stored reply, and wait for the next turn or the end of the match.

        Return False if the connection drops or is silent for `seconds`, and True otherwise.
        """
        try:
            if self._reply is not None and not self._is_sent:
                self._socket.send("action", action=self._reply, turn=self._turn)
                self._is_sent = True
            self._read(seconds)
        except TimeoutError:
            return False
        except DroppedError:  # The turn number makes it safe to send the reply again.
            self._is_sent = self._is_refused = False
            return False
        self._reply, self._is_refused = None, False
        return True

    def resign(self) -> None:
        while self.result is None:
            with suppress(DroppedError):
                self._socket.send("leave")
                while self.result is None:
                    self._read()

    def _read(self, seconds: float | None = None) -> None:
        while True:
            message = self._socket.receive(seconds)
            if message["command"] in ("observation", "game_over"):
                self._messages = message.get("messages", self._messages)
                self.invalid, self._legal_moves = message.get("invalid"), message.get("legal_moves")
                self._deadline = time.monotonic() + message.get("seconds_left", 0.0)
            match message["command"]:
                case "game_over" | "timed_out":
                    self._end(message)
                    return
                case "error":
                    self._is_refused = True
                case "observation" if message["turn"] > self._turn:
                    self.seat, self._turn = message["player_id"], message["turn"]
                    new = message["observation"][self._history_length - message["offset"] :]
                    self._history_length += len(new)
                    self.seen += map(tuple, new)
                    return
                case "observation" if self._is_refused:
                    self.seen += map(tuple, message["observation"])
                    return

    def _end(self, message: dict[str, Any]) -> None:
        self._socket.close()
        self.seat = message.get("player_id", self.seat)
        self.result = Result(
            match_id=self.id,
            game=self.game,
            seat=self.seat,
            outcome=message.get("outcome", "void"),
            reward=message.get("reward"),
            reason=message.get("reason") or message.get("message", ""),
            rating=message.get("new_trueskill"),
            rating_change=message.get("trueskill_change", 0.0),
            opponents=message.get("opponents", ""),
        )
