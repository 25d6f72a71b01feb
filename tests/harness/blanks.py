"""Databases that are already migrated. All processes of a test run share one of each kind."""

import atexit
import fcntl
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.harness.services import postgres_programs
from tests.harness.site import arena, environment


@cache
def shared_folder():
    """Return a folder that this process shares with those that it starts from now on."""
    if "ARENA_TEST_SHARED" not in os.environ:
        os.environ["ARENA_TEST_SHARED"] = tempfile.mkdtemp(prefix="arena-shared-")
        atexit.register(shutil.rmtree, os.environ["ARENA_TEST_SHARED"], ignore_errors=True)
    return Path(os.environ["ARENA_TEST_SHARED"])


def made_once(name, make):
    """Return a shared folder that `make` has filled, in whichever process asked first."""
    folder = shared_folder() / name
    with (shared_folder() / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            folder.mkdir(exist_ok=True)
            make(folder)
            (folder / "ready").touch()
    return folder


def _migrate(folder, **settings):
    arena(environment(folder, **settings), "migrate", "--skip-checks")


@cache
def _template(postgres):
    def dump(folder):
        _migrate(folder, DATABASE_URL=(migrated := postgres.new_database()))
        subprocess.run([programs / "pg_dump", "-Fc", "-f", folder / "dump", migrated], check=True)

    programs, url = postgres_programs(), postgres.new_database()
    dumped = made_once("postgres", dump) / "dump"
    subprocess.run([programs / "pg_restore", "--no-owner", "-d", url, dumped], check=True)
    return url.rpartition("/")[2]


def migrated_sqlite():
    return made_once("sqlite", _migrate) / "arena.sqlite3"


def blank_sqlite(folder):
    folder.mkdir(exist_ok=True)
    shutil.copy(migrated_sqlite(), folder)


def blank_postgres(postgres):
    return postgres.new_database(_template(postgres))
