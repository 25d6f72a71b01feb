"""All that one seat has been told and has replied, turn by turn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from arena_games import replies
from arena_games.game import Game
from arena_games.steps import GAME, Line, MessageType, View, lines_for, view_for

MAX_ANSWER_LENGTH = 4_000
_RELAYED_LENGTH = 600
"""The length to which the game's own messages are cut, since some games relay speech in them."""
_BRACKETED = re.compile(r"\[[^\[\]\n]{1,60}\]")


class Played(Protocol):
    """A move that a history can take: a referee's step, or a stored move."""

    @property
    def messages(self) -> Sequence[Any]: ...
    @property
    def views(self) -> Any: ...
    @property
    def action(self) -> str: ...
    @property
    def invalid(self) -> str: ...
    @property
    def why_invalid(self) -> str: ...
    @property
    def fatal(self) -> bool: ...
    @property
    def attempts_left(self) -> int | None: ...


@dataclass
class OwnMove:
    reply: str
    action: str
    invalid: str
    why_invalid: str
    fatal: bool
    attempts_left: int | None = None

    @cached_property
    def answer(self) -> str:
        """The end of the reply, without its reasoning."""
        return replies.without_reasoning(self.reply)[-MAX_ANSWER_LENGTH:].strip()

    @property
    def refusal(self) -> dict[str, Any] | None:
        """The details of an invalid move as the game socket sends them, or None if it is valid."""
        told = {"kind": self.invalid, "reason": self.why_invalid}
        return told | {"attempts_left": self.attempts_left} if self.invalid else None

    @property
    def is_asked_again(self) -> bool:
        return bool(self.invalid) and not self.fatal


@dataclass(slots=True)
class Turn:
    """The events that led up to one request for a reply."""

    after: OwnMove | None = None
    """The seat's move on its previous turn."""
    lines: list[Line] = field(default_factory=list)
    """The messages since the seat's previous move, starting with those of that move."""
    view: View = field(default_factory=dict)
    memo: Any = field(default=None, compare=False)
    """The prompt builder's cache for this turn, which is cleared when the turn changes."""


class SeatHistory:
    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat = game, seat
        self.turns = [Turn()]
        self.memo: Any = None
        """The prompt builder's cache of the earlier turns, so that a late prompt is no slower."""

    def add(self, step: Played, mover: int | None = None, reply: str = "") -> None:
        """Add a step to the history.

        Call this with the opening, and then with every seat's moves in order.
        """
        seat = self.seat
        lines, view = lines_for(seat, step.messages), view_for(seat, step.views)
        if mover == seat:
            own = OwnMove(
                reply, step.action, step.invalid, step.why_invalid, step.fatal, step.attempts_left
            )
            self.turns.append(Turn(own, lines, view))
        else:
            turn = self.turns[-1]
            turn.lines += lines
            turn.view, turn.memo = view, None

    def copy(self) -> "SeatHistory":
        """Return a copy of the history. Earlier turns never change, so the copy shares them."""
        twin, last = SeatHistory(self.game, self.seat), self.turns[-1]
        twin.turns = [*self.turns[:-1], Turn(last.after, list(last.lines), last.view)]
        twin.memo = self.memo
        return twin

    def with_speech_cut(self, most: int) -> "SeatHistory":
        """Return a copy in which other seats' speeches are cut to `most` characters.

        A move at the end of a speech is kept.
        """
        cut = SeatHistory(self.game, self.seat)
        cut.turns = [
            Turn(turn.after, [self._cut(line, most) for line in turn.lines], turn.view)
            for turn in self.turns
        ]
        return cut

    def _cut(self, line: Line, most: int) -> Line:
        sender, text, kind = line
        if sender == self.seat or kind in (MessageType.PROMPT, MessageType.BOARD):
            return line
        most = _RELAYED_LENGTH if sender == GAME else most
        moves = _BRACKETED.findall(text[most:])[-2:]
        if len(text) <= most or text.strip() == " ".join(moves):
            return line
        return sender, " ".join([text[:most], "(cut short)", *moves]).strip(), kind
