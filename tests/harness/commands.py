"""Starting `arena` commands without importing the same libraries hundreds of times."""

import ctypes
import json
import os
import socket
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
ARENA = [sys.executable, "-m", "arena_site"]
PYTHONPATH = os.pathsep.join(map(str, [ROOT, ROOT / "games", ROOT / "tests" / "plugins"]))

_PR_SET_CHILD_SUBREAPER = 36
_READ_AT_START = ("PYTHON", "SSL_", "LC_", "LANG", "HOME", "MPL", "TZ", "LD_", "OPENBLAS")
"""The starts of the names of variables that Python or a library reads before `arena` runs."""
_asking = threading.Lock()


class Command(subprocess.Popen):
    """A `Popen` that forks `arena` from a warm parent, where that gives the same process.

    It is this process's own child, so signals, pipes and its exit status work as usual. Benchmarks
    measure memory and start-up, so they leave `may_fork` off.
    """

    may_fork = False

    def _execute_child(self, args, executable, before, close_fds, pass_fds, cwd, env, *rest):
        is_usual = env and _read_at_start(env) == _read_at_start(_parents_environment())
        if not (self.may_fork and is_usual and list(args[:3]) == ARENA):
            super()._execute_child(args, executable, before, close_fds, pass_fds, cwd, env, *rest)
            return
        pipes = rest[3:9]  # Both ends of stdin, stdout and stderr, or -1 where one is inherited.
        streams = [own if end < 0 else end for own, end in enumerate(pipes[i] for i in (0, 3, 5))]
        request = {"arguments": args[3:], "cwd": cwd or os.getcwd(), "env": env}
        prctl = ctypes.CDLL(None).prctl
        with _asking:
            requests = _warm_parent()
            prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            try:
                socket.send_fds(requests, [json.dumps(request, default=str).encode()], streams)
                self.pid, self._child_created = int(requests.recv(20)), True
            finally:
                prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        self._close_pipe_fds(*pipes)


def _read_at_start(env):
    return {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}


@cache
def _parents_environment():
    return os.environ | {"PYTHONPATH": PYTHONPATH}


@cache
def _warm_parent():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    program = [sys.executable, "-P", Path(__file__).with_name("warm_parent.py")]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    with theirs:
        passed, env = theirs.fileno(), _parents_environment()
        subprocess.Popen([*program, str(passed)], pass_fds=[passed], env=env, **quiet)
    return ours
