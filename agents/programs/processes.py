"""Starting and calling an agent's child processes. Each holds one seat of one match at a time."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from agents.providers import redaction
from arena_games.replies import MAX_REPLY_LENGTH

LOAD_SECONDS = 600
"""The timeout for importing an agent, which may load a model. No turn's clock runs meanwhile."""
EXIT_SECONDS = 2
MOST_IDLE = 8
"""With this many processes idle, a pool ends one of them before it starts another."""
LONGEST_TRACEBACK = 4_000
_CHILD = Path(__file__).with_name("child.py")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL|REDIS_URL", re.IGNORECASE)
_SHORTEST_SECRET = 8


class AgentFailedError(Exception):
    """The agent raised an error, died or timed out. The message is its traceback."""

    def __init__(self, traceback: str, *, timed_out: bool = False) -> None:
        super().__init__(_redact_and_sanitise(traceback)[-LONGEST_TRACEBACK:].strip())
        self.timed_out = timed_out


class AgentLoadError(AgentFailedError):
    """The agent could not be loaded, or is not the version that it must be."""


class Meter(Protocol):
    """Hears of an agent's spending as it happens. If it raises, the agent's process is killed."""

    def reserve(self, usd: float) -> None: ...

    def report(self, usd: float) -> None: ...


class AgentProcess:
    """One child process of an agent. It starts on first use, and restarts if it has died."""

    def __init__(
        self,
        name: str,
        python: str | None,
        params: Mapping[str, Any],
        check_version: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.version = ""
        self.reserves = False
        """Whether the agent's code calls `reserve`. This is known once the process has started."""
        self._check_version = check_version
        self._name, self._python, self._params = name, python or sys.executable, params
        self._child: subprocess.Popen[bytes] | None = None
        self._reported: list[float] = []

    def start(self) -> None:
        if self._child and self._child.poll() is None:
            return
        self.close()
        self._crash_log = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self._socket, theirs = socket.socketpair()
        self._lines = self._socket.makefile("rb")
        passed = (theirs.fileno(), self._crash_log.fileno())
        env = {key: value for key, value in os.environ.items() if key != "DJANGO_SETTINGS_MODULE"}
        try:
            with theirs:
                self._child = subprocess.Popen(
                    [os.path.expanduser(self._python), "-u", _CHILD, *map(str, passed)],
                    stdin=subprocess.DEVNULL,
                    stdout=sys.__stderr__,  # What it prints must not get into a report.
                    pass_fds=passed,
                    env=env,
                    start_new_session=True,  # So that Ctrl-C is not taken for its crash.
                )
        except OSError as error:
            self._close_files()
            raise AgentLoadError(f"Cannot run {self._python}: {error.strerror}.") from None
        wanted = {"name": self._name, "params": self._params, "longest_reply": MAX_REPLY_LENGTH}
        try:
            loaded = self._ask("load", wanted, LOAD_SECONDS)
            self._check_version(loaded["version"])
        except AgentFailedError as error:
            self.close()
            raise AgentLoadError(str(error)) from None
        self.version, self.reserves = loaded["version"], loaded["reserves"]

    def act(self, turn: Mapping[str, Any], seconds: float, meter: Meter | None = None) -> str:
        self.start()
        return _redact_and_sanitise(self._ask("act", turn, seconds, meter))

    def end(
        self, result: Mapping[str, Any] | None, seconds: float, meter: Meter | None = None
    ) -> None:
        """Tell the agent how its seat did, if there is a result, and forget its instance."""
        if self._child:
            self._ask("end", {"result": result}, seconds, meter)

    def take_cost(self) -> float | None:
        """Return the cost that the agent has reported since the last call, or None."""
        reported, self._reported = self._reported, []
        return sum(reported) if reported else None

    def close(self) -> None:
        """End the process and any that it started, after a moment to flush its files."""
        child, self._child = self._child, None
        if child:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._socket.shutdown(socket.SHUT_RDWR)
                child.wait(EXIT_SECONDS)
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            self._close_files()

    def _close_files(self) -> None:
        for each in (self._lines, self._socket, self._crash_log):
            each.close()

    def _ask(
        self, method: str, arguments: Mapping[str, Any], seconds: float, meter: Meter | None = None
    ) -> Any:
        deadline = time.monotonic() + seconds
        try:
            self._socket.settimeout(seconds)
            self._socket.sendall(json.dumps([method, arguments]).encode() + b"\n")
            while (answer := json.loads(self._lines.readline())).keys() & {"cost", "reserve"}:
                paused_at = time.monotonic()
                self._account_for(answer, meter)
                deadline += time.monotonic() - paused_at  # Waiting for money is not thinking.
                self._socket.settimeout(max(0.001, deadline - time.monotonic()))
        except TimeoutError:
            raise self._failure(f"It gave no answer in {seconds:g} s.", timed_out=True) from None
        except (OSError, ValueError):
            raise self._failure("Its process ended.") from None
        if "error" in answer:
            raise AgentFailedError(answer["error"])
        return answer["result"]

    def _account_for(self, message: Mapping[str, Any], meter: Meter | None) -> None:
        if "cost" in message:
            self._reported.append(message["cost"])
        try:
            if meter and "cost" in message:
                meter.report(message["cost"])
            elif meter:
                meter.reserve(message["reserve"])
        except BaseException:
            self.close()  # It is waiting for our answer, and ends when there is none.
            raise
        if message.get("waits"):
            self._socket.sendall(b"\n")

    def _failure(self, what: str, *, timed_out: bool = False) -> AgentFailedError:
        if (child := self._child) is None:
            return AgentFailedError(what)
        if timed_out:
            child.send_signal(signal.SIGUSR1)  # It writes where it is stuck, and ends.
        with suppress(subprocess.TimeoutExpired):
            child.wait(EXIT_SECONDS)
        if not timed_out and child.returncode is not None:
            what = f"Its process ended with the status {child.returncode}."
        self._crash_log.seek(0)
        lines = self._crash_log.read().decode(errors="replace").splitlines()
        self.close()
        stack = [line for line in lines if line and _CHILD.name not in line]
        return AgentFailedError("\n".join([*stack[:30], what]), timed_out=timed_out)


class AgentPool:
    """Lends an agent's processes to seats, and reuses them so that its module is seldom loaded.

    A process may remember all that it sees, so it never meets one deal from two places.
    """

    def __init__(
        self, name: str, python: str | None, params: Mapping[str, Any], version: str = ""
    ) -> None:
        """Make a pool whose processes must load `version`, or else the first version loaded."""
        self._settings, self._version = (name, python, params), version
        self._idle: list[AgentProcess] = []
        self._places: dict[AgentProcess, dict[Hashable, Hashable]] = {}
        """For each process, the place from which it has met each deal."""
        self._lock = threading.Lock()

    @contextmanager
    def lend(self, deal: Hashable = None, place: Hashable = None) -> Iterator[AgentProcess]:
        """Lend a process that has not met this deal, or only from this same place."""
        process = self._take(deal, place)
        try:
            yield process
        finally:
            with suppress(AgentFailedError):
                process.end(None, EXIT_SECONDS)  # In case its match was left unfinished.
            with self._lock:
                self._idle.append(process)

    def close(self) -> None:
        for process in list(self._places):
            process.close()

    def _take(self, deal: Hashable, place: Hashable) -> AgentProcess:
        spare = None
        with self._lock:
            fit = (p for p in reversed(self._idle) if self._places[p].get(deal, place) == place)
            if process := next(fit, None):
                self._idle.remove(process)
            else:
                process = AgentProcess(*self._settings, self._check_version)
                if len(self._idle) >= MOST_IDLE:
                    del self._places[spare := self._idle.pop(0)]
            self._places.setdefault(process, {})[deal] = place
        if spare:
            spare.close()
        return process

    def _check_version(self, loaded: str) -> None:
        with self._lock:
            # Runs of release 0.2.0 stored only the first part, which is the digest of the module.
            if self._version not in ("", loaded, loaded.partition("+")[0]):
                raise AgentLoadError(
                    f"Its code has changed since the run began: it was {self._version}, and is "
                    f"now {loaded}. Put the earlier code back, or start a new run."
                )
            self._version = loaded


def _redact_and_sanitise(text: str) -> str:
    """Redact the environment's secrets from the text, and remove what Postgres cannot store."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_SECRET:
            text = text.replace(value, redaction.HIDDEN)
    return text.replace("\0", "").encode(errors="replace").decode()
