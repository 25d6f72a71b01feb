"""The code of the child processes: the fork server, and the referees that it forks.

Run as `python -m arena_games.referee.process FD PRELOAD`. For every socket passed over FD the
parent forks a referee, which answers one JSON request at a time on it.
"""

import contextlib
import gc
import os
import pkgutil
import resource
import signal
import socket
import sys
import time
import traceback
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

from arena_games import bots, catalog, words
from arena_games.referee import searches, wire
from arena_games.running_game import RunningGame
from arena_games.steps import Setup
from arena_games.textarena_compat import offline_words

CACHED_GAMES = 10_000
STEP_CPU_SECONDS = 1.0
"""The CPU limit of one step, which normally takes well under a millisecond.

It is CPU time so that no player is blamed for a busy machine.
"""
LOAD_CPU_SECONDS = 10.0
BATCH_SECONDS = 0.02
"""The time limit of one batch, well under the time after which a silent referee counts as stuck."""
MEMORY_BYTES = 4 * 2**30

_NETWORK_EVENTS = {"socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo"}


class Referee:
    """Runs games and caches them between requests. A request names one of its public methods."""

    def __init__(self) -> None:
        self._cache: OrderedDict[tuple[Setup, int | None], RunningGame] = OrderedDict()

    def play(
        self, verb: str, fields: list[Any], match_id: int | None, digest: str, *args: Any
    ) -> dict[str, Any]:
        """Call the method `verb` of a match's game, or report that the cached game is behind.

        A game is out of the cache while it is used, so one that raises is never used again.
        """
        key = Setup(*fields), match_id
        # A game is opened before its match has an id.
        game = self._cache.pop(key, None) or (None if digest else self._take_unplayed(key[0]))
        if verb in ("open", "load"):
            with _cpu_limit(LOAD_CPU_SECONDS):
                game = _load(key[0], game, digest, *args)
                result = game.opening() if game and verb == "open" else None
        elif game and game.digest == digest:
            with _cpu_limit(STEP_CPU_SECONDS):
                result = getattr(game, verb)(*args)
        else:
            self._keep(key, game)
            return {"behind": game.moves if game else 0}
        if getattr(result, "rewards", None) is None:
            self._keep(key, game)
        return {"result": result}

    def play_together(self, *requests: list[Any]) -> dict[str, Any]:
        """Play as many of the requests as fit in BATCH_SECONDS, and return their steps.

        A step is None where `play` would not give one.
        """
        steps, until = [], time.monotonic() + BATCH_SECONDS
        for request in requests:
            try:
                steps.append(self.play("play", *request).get("result"))
            except Exception:
                steps.append(None)
            if time.monotonic() > until:
                break
        return {"result": steps}

    def load_bot(self, game_id: str, policy: str) -> dict[str, Any]:
        game = catalog.games()[game_id]
        with _cpu_limit(LOAD_CPU_SECONDS):
            pkgutil.resolve_name(game.rules).warm_up()
            for name in [policy] if policy in game.bots else game.bots:
                pkgutil.resolve_name(game.bots[name])
        return {}

    def bot_reply(self, game_id: str, *args: Any) -> dict[str, Any]:
        with _cpu_limit(STEP_CPU_SECONDS):
            return {"result": bots.reply(catalog.games()[game_id], *args)}

    def search(self, seconds: float, *request: Any) -> dict[str, Any]:
        with _cpu_limit(seconds):
            return {"result": searches.run(*request)}

    def _take_unplayed(self, setup: Setup) -> RunningGame | None:
        game = self._cache.get((setup, None))
        return self._cache.pop((setup, None)) if game and not game.moves else None

    def _keep(self, key: tuple[Setup, int | None], game: RunningGame | None) -> None:
        if game:
            self._cache[key] = game
            if len(self._cache) > CACHED_GAMES:
                self._cache.popitem(last=False)


def _load(
    setup: Setup, game: RunningGame | None, digest: str, start: int, actions: list[str]
) -> RunningGame | None:
    """Apply the actions from `start` on and return the game, or None if the cached one diverged."""
    if start == 0:
        game = RunningGame(setup)
    elif game is None or game.moves != start:
        return None
    for action in actions:
        game.apply(action)
    return game if game.digest == digest else None


@contextlib.contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    """Kill the process if the block uses more than `seconds` of CPU time.

    SIGPROF ends the process even inside a regular expression, where no handler would run.
    """
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _serve(connection: socket.socket) -> None:
    referee = Referee()
    connection.sendall(wire.encode(os.getpid()))
    while True:
        method, *args = wire.receive(connection)
        try:
            answer = wire.encode(getattr(referee, method)(*args))
        except Exception:
            answer = wire.encode({"error": traceback.format_exc(limit=-8)[-4000:]})
        connection.sendall(answer)


def _refuse_network(event: str, _args: tuple[Any, ...]) -> None:
    if event in _NETWORK_EVENTS:
        raise PermissionError("A game may not use the network.")


def _preload() -> None:
    words.dictionary()
    for rules in dict.fromkeys(game.rules for game in catalog.games().values()):
        # A game that cannot be loaded fails again, and is reported, when a match of it starts.
        with contextlib.suppress(Exception):
            pkgutil.resolve_name(rules).warm_up()


def main(control: socket.socket, *, preload: bool) -> None:
    sys.addaudithook(_refuse_network)
    with contextlib.suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    if len(catalog.games()) > len(catalog.OURS):
        offline_words.install()
    if preload:
        gc.disable()
        _preload()
        gc.enable()
    gc.freeze()  # Keeps the collector from dirtying the pages that the referees share.
    try:
        while fds := socket.recv_fds(control, 1, 1)[1]:
            if os.fork() == 0:
                try:
                    control.close()
                    _serve(socket.socket(fileno=fds[0]))
                finally:
                    os._exit(0)
            os.close(fds[0])
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)  # The server is gone: take hung referees along.


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), preload=sys.argv[2] == "True")
