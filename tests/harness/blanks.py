"""Databases that are already migrated, since migrating takes a third of a site's start."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from tests.harness.site import arena, environment


@cache
def _folder():
    folder = Path(tempfile.mkdtemp(prefix="arena-blank-"))
    atexit.register(shutil.rmtree, folder)
    arena(environment(folder), "migrate", "--skip-checks")
    return folder


@cache
def _template(postgres):
    url = postgres.new_database()
    arena(environment(_folder(), DATABASE_URL=url), "migrate", "--skip-checks")
    return url.rpartition("/")[2]


def blank_sqlite(folder):
    folder.mkdir(exist_ok=True)
    shutil.copy(_folder() / "arena.sqlite3", folder)


def blank_postgres(postgres):
    return postgres.new_database(_template(postgres))
