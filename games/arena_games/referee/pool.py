"""The server's side of the referees: which one is asked, and whose fault a failure is."""

import atexit
import contextlib
import itertools
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from arena_games.referee.children import (
    Child,
    Nursery,
    RefereeDiedError,
    RefereeUnavailableError,
)
from arena_games.steps import CRASHED, NO_ACTION, Invalid, Setup, Step, View

HOMES = 2
"""The number of referees that matches are spread over. Each match has one as its home."""
SPARES = 6
"""The number of extra referees, which take a match while its home is stuck on another one."""
BOT_REFEREES = 4
"""The number of referees kept for bots, so that no move waits for a bot's search."""
STUCK_SECONDS = 0.1
STEP_SECONDS = 3.0
LOAD_SECONDS = 30.0
"""How long a game may sleep while it is dealt or replayed.

STEP_SECONDS is the same for a move. A game that spins hits its CPU limit instead. Load on the
machine counts towards neither limit.
"""
OTHER_MOVES_TRIED = 4
"""How many other listed moves are tried after a game crashes on a listed move.

Each try may take as long as a step that hangs.
"""


class GameBrokenError(Exception):
    """The game failed where no player is to blame."""


class InvalidMoveCrashError(GameBrokenError):
    """The game failed while counting an invalid move. A valid move might have gone through."""


class AvoidableCrashError(GameBrokenError):
    """The game failed on a move that it listed, but it accepts another of the listed moves."""


class _CallFailedError(Exception):
    pass


@dataclass(frozen=True)
class History:
    """The committed past of a match."""

    setup: Setup
    digest: str
    actions_from: Callable[[int], list[str]]
    """Returns the actions from this index on. It is called only when the referee lacks some."""
    match_id: int | None = None
    """The match's id, which keeps matches with the same setup apart in the referee's cache."""


class Pool:
    def __init__(self) -> None:
        self.nursery = Nursery()
        self._children = [Child(self.nursery) for _ in range(HOMES + SPARES)]
        self._for_bots = [Child(self.nursery) for _ in range(BOT_REFEREES)]

    def warm_up(self, preload: bool = False) -> None:
        self.nursery.preload = preload
        for child in self._children[:HOMES]:
            with child.lock:
                child.start()

    def warm_up_in_background(self, preload: bool = False) -> None:
        threading.Thread(target=self.warm_up, args=[preload], daemon=True).start()

    def close(self) -> None:
        self.nursery.close()

    def open(self, setup: Setup) -> Step:
        nothing_yet = History(setup, "", lambda _: [])
        with self._child_for(setup) as child, _blaming_the_game("at reset"):
            return Step(**_retry_once(lambda: _ask(child, "open", nothing_yet, 0, []))["result"])

    def bot_reply(self, game: str, policy: str, view: View, seed: int, move_number: int) -> str:
        """Run `bots.reply` in a referee, with a step's timeout.

        Raises `GameBrokenError` if the bot fails.
        """

        def attempt() -> dict[str, Any]:
            if (game, policy) not in child.loaded:
                _send(child, ["load_bot", game, policy], LOAD_SECONDS)
                child.loaded.add((game, policy))
            return _send(child, ["bot_reply", game, policy, view, seed, move_number], STEP_SECONDS)

        with _first_free(self._for_bots) as child, _blaming_the_game(f"in its {policy} bot"):
            return str(_retry_once(attempt)["result"])

    def play(self, history: History, reply: str, *, literal: bool = False) -> Step:
        """Play a reply in a referee, and return the step.

        If the game raises or hangs on the reply, it is rebuilt and the reply is an invalid move.
        """
        with self._child_for(history.setup) as child:
            try:
                return Step(**_call(child, history, "play", reply, literal))
            except _CallFailedError as failure:
                crash = str(failure)
            with contextlib.suppress(_CallFailedError):
                if _call(child, history, "lists_as_legal", reply):
                    avoidable = _takes_another_move(child, history, reply)
                    error = AvoidableCrashError if avoidable else GameBrokenError
                    raise error(f"The game failed on a move that it listed.\n{crash}")
        return self.refuse_for_crash(history, crash)

    def play_together(self, plays: Sequence[tuple[History, str]]) -> list[Step | None]:
        """Play replies of different matches, with one message to each referee.

        A step is None if its referee lacks the game, fails on it or is stuck. Use `play` for those.
        """
        steps: dict[int, Step | None] = {}
        for home, child in enumerate(self._children[:HOMES]):
            own = {
                at: [*_position(history), reply]
                for at, (history, reply) in enumerate(plays)
                if history.setup.seed % HOMES == home
            }
            while own and (answers := _ask_unless_stuck(child, ["play_together", *own.values()])):
                for at, answer in zip(list(own), answers, strict=False):
                    steps[at] = answer and Step(**answer)
                    del own[at]
        return [steps.get(at) for at in range(len(plays))]

    def refuse_for_crash(self, history: History, crash: str) -> Step:
        step = self.refuse(history, Invalid.ILLEGAL, CRASHED)
        step.crash = crash
        return step

    def refuse(self, history: History, kind: Invalid, reason: str) -> Step:
        blame = _blaming_the_game("on an invalid move", InvalidMoveCrashError)
        with self._child_for(history.setup) as child, blame:
            return Step(**_call(child, history, "refuse", kind, reason))

    def is_eliminated(self, history: History, seat: int) -> bool:
        with self._child_for(history.setup) as child, _blaming_the_game("on a question"):
            return bool(_call(child, history, "is_eliminated", seat))

    def replay(self, history: History, action: str, invalid: str, why_invalid: str) -> Step:
        """Play a stored action again, without reading any reply."""
        if action == NO_ACTION:
            return self.refuse(history, Invalid(invalid), why_invalid)
        with self._child_for(history.setup) as child, _blaming_the_game("in replay"):
            return Step(**_call(child, history, "act", action))

    def _child_for(self, setup: Setup) -> contextlib.AbstractContextManager[Child]:
        return _first_free([self._children[setup.seed % HOMES], *self._children[HOMES:]])


def search(child: Child, work: str, seconds: float, setup: Setup, *args: Any) -> Any:
    """Run the named work in a searcher within `seconds` of CPU time, and return its result."""
    request = ["search", seconds, work, list(vars(setup).values()), *args]
    with _blaming_the_game("in its engine"):
        return _retry_once(lambda: _send(child, request, seconds))["result"]


@contextlib.contextmanager
def _first_free(children: list[Child]) -> Iterator[Child]:
    """Lock and yield the first free referee, waiting briefly for each and skipping stuck ones."""
    for child in itertools.cycle(children):
        if _lock_unless_stuck(child):
            try:
                yield child
            finally:
                child.lock.release()
            return


def _lock_unless_stuck(child: Child) -> bool:
    return child.lock.acquire(timeout=0.001 if child.busy_for() > STUCK_SECONDS else STUCK_SECONDS)


def _ask_unless_stuck(child: Child, request: list[Any]) -> Any:
    """Send a request and return its result, or None if the referee fails or is stuck.

    A stuck referee is handed to a thread, which waits for it until the timeout.
    """

    def finish() -> Any:
        with held, contextlib.suppress(RefereeDiedError, RefereeUnavailableError):
            return child.answer(STEP_SECONDS).get("result")

    if not _lock_unless_stuck(child):
        return None
    with contextlib.ExitStack() as locked:
        locked.callback(child.lock.release)
        child.send(request)
        is_stuck, held = child.is_silent_for(STUCK_SECONDS), locked.pop_all()
    if not is_stuck:
        return finish()
    threading.Thread(target=finish, daemon=True).start()
    return None


@contextlib.contextmanager
def _blaming_the_game(when: str, error: type[GameBrokenError] = GameBrokenError) -> Iterator[None]:
    try:
        yield
    except _CallFailedError as failure:
        raise error(f"The game failed {when}.\n{failure}") from None


def _takes_another_move(child: Child, history: History, reply: str) -> bool:
    """Return whether the game accepts some listed move other than the one that it crashed on.

    Nothing is committed: the next call finds that the cached game differs, and rebuilds it.
    """
    others = _call(child, history, "other_legal_moves", reply)
    for action in random.sample(others, min(len(others), OTHER_MOVES_TRIED)):
        with contextlib.suppress(_CallFailedError):
            _call(child, history, "act", action)
            return True
    return False


def _call(child: Child, history: History, verb: str, *args: Any) -> Any:
    def attempt() -> dict[str, Any]:
        for _ in range(4):  # Catching up can fail once by a lost race, and once by a kill.
            answer = _ask(child, verb, history, *args)
            if "behind" not in answer:
                return answer
            _catch_up(child, history, answer["behind"])
        raise GameBrokenError("The stored actions do not lead to the stored position.")

    return _retry_once(attempt)["result"]


def _catch_up(child: Child, history: History, start: int) -> None:
    request = (history, start, history.actions_from(start))
    if start:  # The cached game may hold a move that was never committed, and fail for that.
        with contextlib.suppress(_CallFailedError, RefereeDiedError):
            _ask(child, "load", *request)
    else:
        with _blaming_the_game("in replay"):
            _retry_once(lambda: _ask(child, "load", *request))


def _retry_once(attempt: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Run the attempt, and retry once if the referee dies.

    A referee can be killed from outside, so only a second death is blamed on the game.
    """
    with contextlib.suppress(RefereeDiedError):
        return attempt()
    try:
        return attempt()
    except RefereeDiedError as death:
        raise _CallFailedError(str(death)) from None


def _ask(child: Child, verb: str, history: History, *args: Any) -> dict[str, Any]:
    seconds = LOAD_SECONDS if verb in ("open", "load") else STEP_SECONDS
    return _send(child, ["play", verb, *_position(history), *args], seconds)


def _position(history: History) -> list[Any]:
    return [list(vars(history.setup).values()), history.match_id, history.digest]


def _send(child: Child, request: list[Any], seconds: float) -> dict[str, Any]:
    answer = child.ask(request, seconds)
    if "error" in answer:
        raise _CallFailedError(answer["error"])
    return answer


referees = Pool()
"""This process's pool of referees. It starts no child until it is used."""
atexit.register(referees.close)
