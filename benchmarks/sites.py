"""A throwaway site on loopback, and what can be put in it."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from tests.harness.services import Postgres, Redis, children_of
from tests.harness.site import Site

_ENROL = """
from agents.credentials import hash_token
Player.objects.bulk_create(
    Player(name=name, key=name, slug=name, kind="remote", token_hash=hash_token(name))
    for name in (f"{prefix}-{{number}}" for number in range({count}))
)
"""


@contextmanager
def running_site(backend: str, **settings: object) -> Iterator[Any]:
    with ExitStack() as cleanup:
        postgres = redis = None
        if backend == "production":
            postgres, redis = cleanup.enter_context(closing(Postgres())), Redis()
            cleanup.callback(redis.stop)
            settings |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        site = cleanup.enter_context(closing(Site(folder, **settings)))
        site.postgres, site.redis = postgres, redis
        yield site


def enrol(site: Any, count: int) -> list[str]:
    """Names of new remote models, each of which is also its token. HTTP would take minutes."""
    prefix = uuid.uuid4().hex[:8]
    site.run("shell", "-c", _ENROL.format(prefix=prefix, count=count))
    return [f"{prefix}-{number}" for number in range(count)]


def fill(site: Any, matches: int, moves_each: int = 0) -> None:
    site.web.stop(signal.SIGINT)
    command = [sys.executable, "-m", "benchmarks.history", str(matches), str(moves_each)]
    environment = site.env | {"DJANGO_SETTINGS_MODULE": "arena_site.settings"}
    subprocess.run(command, env=environment, check=True)
    site.start()


def megabytes(pid: int) -> float:
    """Of a process and its descendants, with shared pages counted once."""
    own = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(own[0]) / 1000 + sum(map(megabytes, children_of(pid)))


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
