"""Starting, asking and replacing referee processes."""

import contextlib
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from arena_games.referee import wire

START_SECONDS = 120.0
STARVED_SECONDS = 60.0
"""How long to wait for a referee that gets no CPU time. No game or player is blamed for that."""
_SAMPLE_SECONDS = 0.1
_NURSERY = (sys.executable, "-P", "-m", "arena_games.referee.process")


class RefereeUnavailableError(Exception):
    """No referee could start or run. That is our fault, not a game's or a player's."""


class RefereeDiedError(Exception):
    pass


class Nursery:
    """A fork server that has imported `textarena`, and so can start a referee in milliseconds."""

    def __init__(self) -> None:
        self.preload = False
        """Whether to load every game before forking.

        Otherwise each referee loads a game for its first match of it.
        """
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def fork(self) -> tuple[socket.socket, int]:
        """Fork a referee, and return a connection to it and its process id."""
        with self._lock:
            for _ in range(2):  # The first try may find that the nursery was killed.
                self._running = self._running or _start_nursery(self.preload)
                ours, theirs = socket.socketpair()
                with contextlib.suppress(OSError, EOFError):
                    with theirs:
                        socket.send_fds(self._running[1], [b"+"], [theirs.fileno()])
                    return ours, int(wire.receive(ours, START_SECONDS))
                ours.close()
                self._stop()
        raise RefereeUnavailableError("The referees would not start. The log has their output.")

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _stop(self) -> None:
        if self._running:
            process, control = self._running
            self._running = None
            control.close()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _start_nursery(preload: bool) -> tuple[subprocess.Popen[bytes], socket.socket]:
    environment = {
        "PYTHONHASHSEED": "0",  # The order of a set must not differ between play and replay.
        "PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path),
        "PATH": os.environ.get("PATH", os.defpath),  # An engine may be a program.
        "PYTHONUTF8": "1",
        "PYTHON_DOTENV_DISABLED": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [*_NURSERY, str(theirs.fileno()), str(preload)],
            env=environment,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # Some games print their secrets.
            start_new_session=True,
        )
    return process, ours


class Child:
    """One referee, forked when first needed. Hold `lock` to use it."""

    def __init__(self, nursery: Nursery) -> None:
        self.lock = threading.Lock()
        self.loaded: set[object] = set()
        """The bots that the referee's present process has been asked to load."""
        self._nursery = nursery
        self._running: tuple[socket.socket, int] | None = None
        self._asked_at: float | None = None

    def busy_for(self) -> float:
        asked_at = self._asked_at
        return 0.0 if asked_at is None else time.monotonic() - asked_at

    def start(self) -> tuple[socket.socket, int]:
        self._running = self._running or self._nursery.fork()
        return self._running

    def ask(self, request: list[Any], seconds: float) -> dict[str, Any]:
        self.send(request)
        return self.answer(seconds)

    def send(self, request: list[Any]) -> None:
        connection, _ = self.start()
        self._asked_at = time.monotonic()
        try:
            connection.sendall(wire.encode(request))
        except TimeoutError:
            raise self._starved() from None
        except OSError:
            pass  # `answer` then finds that the referee has died.

    def is_silent_for(self, seconds: float) -> bool:
        """Wait up to `seconds` for an answer without reading it, and return whether none came."""
        ready = select.poll()
        ready.register(self.start()[0], select.POLLIN)
        return not ready.poll(1000 * seconds)

    def answer(self, seconds: float) -> dict[str, Any]:
        """Wait for the answer and return it. Kill the referee if it sleeps for `seconds` instead.

        Time in which it waits for a processor or a disk does not count, so the outcome is the same
        on a busy machine. A referee that computes for too long is ended by its own CPU limit.
        """
        connection, _ = self.start()
        try:
            if not self._sleeps_for(seconds):
                answer: dict[str, Any] = wire.receive(connection, STARVED_SECONDS)
                return answer
            self._kill()
            cause = f"The game gave no answer in {seconds:g} seconds."
        except TimeoutError:
            raise self._starved() from None
        except (OSError, EOFError):
            cause = "The game ran past its CPU limit or ended its referee."
        finally:
            self._asked_at = None
        self.close()
        raise RefereeDiedError(cause)

    def _sleeps_for(self, seconds: float) -> bool:
        """Return whether the referee sleeps for `seconds` in all before it answers.

        Samples are counted instead of reading a clock, because this process may be held up too.
        """
        _, pid = self.start()
        asleep = awake = 0
        while self.is_silent_for(_SAMPLE_SECONDS):
            if _is_asleep(pid):
                asleep += 1
            else:
                awake += 1
            if asleep * _SAMPLE_SECONDS >= seconds:
                return True
            if awake * _SAMPLE_SECONDS >= max(STARVED_SECONDS, 2 * seconds):
                raise TimeoutError
        return False

    def _starved(self) -> RefereeUnavailableError:
        self._kill()
        self._asked_at = None
        self.close()
        return RefereeUnavailableError("The machine was too busy to run a referee.")

    def _kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.start()[1], signal.SIGKILL)

    def close(self) -> None:
        self.loaded.clear()
        if self._running:
            self._running[0].close()
            self._running = None


def _is_asleep(pid: int) -> bool:
    """Return whether a process waits by its own choice, and not for a processor or a disk."""
    try:
        if sys.platform == "linux":
            state = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2]
        else:
            command = ["ps", "-o", "state=", "-p", str(pid)]
            state = subprocess.run(command, capture_output=True, check=False).stdout
    except OSError:
        return True  # The process is gone or hidden, so all of its silence counts as sleep.
    return state.strip()[:1] not in (b"R", b"D", b"U", b"T", b"t")
