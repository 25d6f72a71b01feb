"""Filling a running site with history, and measuring its processes."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any


def fill(site: Any, matches: int, moves_each: int = 0) -> None:
    site.web.stop(signal.SIGINT)
    command = [sys.executable, "-m", "benchmarks.history", str(matches), str(moves_each)]
    # Only a superuser may switch off the checks of foreign keys.
    url = site.env["DATABASE_URL"].replace("//site@", "//arena@")
    environment = site.env | {"DJANGO_SETTINGS_MODULE": "arena_site.settings", "DATABASE_URL": url}
    subprocess.run(command, env=environment, check=True)
    site.start()


def megabytes(pid: int) -> float:
    """Return the memory of a process and its descendants, with shared pages counted once."""
    own = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(own[0]) / 1000 + sum(map(megabytes, children_of(pid)))


def cpu_seconds(pid: int) -> float:
    """Return the CPU seconds of a process and its ended children, such as vacuum workers."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def children_of(pid: int) -> list[int]:
    """Return a process's children from /proc. Starting `pgrep` would hold up the load generator."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    with suppress(FileNotFoundError, ProcessLookupError):
        return [int(child) for path in lists for child in path.read_text().split()]
    return []


def descendants(pid: int) -> list[int]:
    return [each for child in children_of(pid) for each in (child, *descendants(child))]


def cpu_by_part(site: Any) -> dict[str, float]:
    """Return the CPU seconds that each part of the site has used so far."""
    front = site.web.popen.pid
    web = [front, *children_of(front)] if site.web_processes > 1 else [front]
    parts = {"web": web, "referees": [pid for pid in descendants(front) if pid not in web]}
    if site.postgres:
        postmaster = int((site.postgres.folder / "data" / "postmaster.pid").read_text().split()[0])
        parts["Postgres"] = [postmaster, *descendants(postmaster)]
    if site.redis:
        parts["Redis"] = [site.redis.process.pid]
    if workers := [worker.popen.pid for worker in site.workers]:
        parts["workers"] = [each for pid in workers for each in (pid, *descendants(pid))]
    used = dict.fromkeys(parts, 0.0)
    for part, pids in parts.items():
        for pid in pids:
            with suppress(FileNotFoundError, ProcessLookupError):
                used[part] += cpu_seconds(pid)
    return used


def profile(used: Mapping[str, float], moves: int) -> str:
    parts = ", ".join(f"{part} {1000 * seconds / moves:.2f}" for part, seconds in used.items())
    return f"{1000 * sum(used.values()) / moves:.2f} ms of CPU a move: {parts}"
