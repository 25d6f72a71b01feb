"""Filling a running site with history, and measuring its processes."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from tests.harness.services import children_of


def fill(site: Any, matches: int, moves_each: int = 0) -> None:
    site.web.stop(signal.SIGINT)
    command = [sys.executable, "-m", "benchmarks.history", str(matches), str(moves_each)]
    environment = site.env | {"DJANGO_SETTINGS_MODULE": "arena_site.settings"}
    subprocess.run(command, env=environment, check=True)
    site.start()


def megabytes(pid: int) -> float:
    """The memory of a process and its descendants, with shared pages counted once."""
    own = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(own[0]) / 1000 + sum(map(megabytes, children_of(pid)))


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
