"""The child side: a warm parent that forks referees, and what each referee does.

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
import traceback
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

from arena_games import catalog, words
from arena_games.referee import wire
from arena_games.running_game import RunningGame
from arena_games.steps import Setup

CACHED_TABLES = 10_000
STEP_CPU_SECONDS = 1.0
"""A step takes well under a millisecond. CPU time, so that a busy machine blames no player."""
LOAD_CPU_SECONDS = 10.0
MEMORY_BYTES = 4 * 2**30

_NETWORK_EVENTS = {"socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo"}


class Referee:
    def __init__(self) -> None:
        self._tables: OrderedDict[Setup, RunningGame] = OrderedDict()

    def answer(self, verb: str, setup: Setup, digest: str, *args: Any) -> dict[str, Any]:
        """A table is out of the cache while it is used, so one that raises is never seen again."""
        table = self._tables.pop(setup, None)
        if verb in ("open", "load"):
            with _cpu_limit(LOAD_CPU_SECONDS):
                table = self._load(setup, table, digest, *args)
                result = table.opening() if table and verb == "open" else None
        elif table and table.digest == digest:
            with _cpu_limit(STEP_CPU_SECONDS):
                result = getattr(table, verb)(*args)
        else:
            self._keep(setup, table)
            return {"behind": table.moves if table else 0}
        if getattr(result, "rewards", None) is None:
            self._keep(setup, table)
        return {"result": result}

    @staticmethod
    def _load(
        setup: Setup, table: RunningGame | None, digest: str, start: int, actions: list[str]
    ) -> RunningGame | None:
        """Apply the actions from `start` on. None if the cached table had taken another path."""
        if start == 0:
            table = RunningGame(setup)
        elif table is None or table.moves != start:
            return None
        for action in actions:
            table.apply(action)
        return table if table.digest == digest else None

    def _keep(self, setup: Setup, table: RunningGame | None) -> None:
        if table:
            self._tables[setup] = table
            if len(self._tables) > CACHED_TABLES:
                self._tables.popitem(last=False)


@contextlib.contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    """SIGPROF ends the process even inside a regular expression, where no handler would run."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _serve(connection: socket.socket) -> None:
    referee = Referee()
    connection.sendall(wire.encode(os.getpid()))
    while True:
        verb, setup, *args = wire.receive(connection)
        try:
            answer = wire.encode(referee.answer(verb, Setup(*setup), *args))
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
