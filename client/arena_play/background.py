"""A match that runs in the background, for a caller such as an agent between its tool calls."""

import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from arena_play.agents import Turn
from arena_play.match import Match, Ticket
from arena_play.prompts import prompt_options
from arena_play.registration import Identity

POLL_SECONDS = 0.1
UNATTENDED_SECONDS = 60
"""How long the caller may be absent before its place in the queue is given up.

A match that began without the caller would be lost.
"""


class BackgroundMatch:
    """A match that queues, plays and reconnects in its own thread, so that no method blocks."""

    def __init__(self, sign_in: Callable[[], Identity], games: Sequence[str]) -> None:
        self.games = list(games)
        self.match: Match | None = None
        self.failure: Exception | None = None
        self._turn: Turn | None = None
        self._replies: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._is_leaving_queue = self._is_resigning = False
        self.attend()
        self._thread = threading.Thread(target=self._run, args=[sign_in], daemon=True)
        self._thread.start()

    @property
    def is_over(self) -> bool:
        """Whether the match has ended, the queue was left without one, or something failed."""
        return not self._thread.is_alive()

    @property
    def turn(self) -> Turn | None:
        """The turn that awaits a reply, if there is one."""
        return None if self._is_resigning or self.is_over else self._turn

    def attend(self) -> None:
        """Record that the caller is still there, which keeps its place in the queue."""
        self._attended_at = time.monotonic()

    def answer(self, reply: str) -> None:
        self._turn = None
        self._replies.put(reply)

    def leave_queue(self) -> None:
        """Give up the place in the queue. A match that was found first goes on."""
        self._is_leaving_queue = True

    def resign(self) -> None:
        self._is_leaving_queue = self._is_resigning = True

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _run(self, sign_in: Callable[[], Identity]) -> None:
        try:
            self.match = self._find(sign_in())
            if self.match:
                self._play(self.match)
        except Exception as error:
            self.failure = error

    def _find(self, who: Identity) -> Match | None:
        options = prompt_options("compact", legal_moves=True)
        with closing(Ticket(who, self.games, known_up=False, options=options)) as ticket:
            while not self._is_leaving_queue:
                if match := ticket.wait(POLL_SECONDS):
                    return match
                if time.monotonic() > self._attended_at + UNATTENDED_SECONDS:
                    break
            return ticket.give_up()

    def _play(self, match: Match) -> None:
        while match.result is None and not self._is_resigning:
            with suppress(queue.Empty):
                match.answer(self._replies.get_nowait())
            if match.wait(POLL_SECONDS):
                self._turn = None if match.result else match.turn
        match.resign()
