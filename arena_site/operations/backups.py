"""Backups. Whatever the site runs on, a backup is a SQLite database of the same tables.

So an old one is brought up to date by the ordinary migrations, and an embedded site's own
database is a backup that Postgres can be filled from.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.loader import MigrationLoader

from agents.models import Kind, Player
from agents.names import HUMANITY
from arena_lib.slices import in_slices
from arena_site.operations.preparation import migrate
from matches.models import Match

_FILE = "backup"
_BATCH = 500


class BackupError(Exception):
    pass


def back_up(path: Path) -> None:
    """Write a consistent snapshot, even of a running site. The file is created atomically."""
    if os.path.lexists(path):
        raise BackupError(f"{path} exists. A backup never replaces a file.")
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as drafts:
        draft = Path(drafts) / "draft"
        draft.touch(mode=0o600)
        if connection.vendor == "sqlite":
            _snapshot(Path(connection.settings_dict["NAME"]), draft)
        else:
            with _migrated(draft), transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                _copy(DEFAULT_DB_ALIAS, _FILE)
        draft.rename(path)


def restore(path: Path, scratch: Path) -> None:
    """Fill an empty database in one transaction. The backup file is not changed."""
    made_by_users = Player.objects.exclude(kind=Kind.BOT).exclude(name=HUMANITY)
    if Match.objects.exists() or User.objects.exists() or made_by_users.exists():
        raise BackupError(
            "This site's database already has matches, players or accounts. "
            "Point DATABASE_URL or ARENA_DATA_DIR at a new one."
        )
    if not path.is_file():
        raise BackupError(f"There is no file {path}.")
    with tempfile.TemporaryDirectory(prefix=".restore-", dir=scratch) as folder:
        working = Path(folder) / "copy"
        try:
            _snapshot(path, working)
            _check(working)
        except sqlite3.DatabaseError as error:
            raise BackupError(
                f"{path} is not a whole Arena backup: {error}. If it is compressed, unpack it."
            ) from None
        with _migrated(working):
            _copy(_FILE, DEFAULT_DB_ALIAS)


def _snapshot(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as database:
        database.execute("VACUUM INTO ?", [str(target)])


def _check(path: Path) -> None:
    with closing(sqlite3.connect(path)) as database:
        applied = set(database.execute("SELECT app, name FROM django_migrations"))
    if Match._meta.app_label not in {app for app, _ in applied}:
        raise sqlite3.DatabaseError("it has no table of matches")
    if unknown := applied - set(MigrationLoader(None).disk_migrations):
        app, name = min(unknown)
        raise BackupError(f"The backup is from a newer Arena: it has {app}.{name}. Upgrade first.")


@contextmanager
def _migrated(path: Path) -> Iterator[None]:
    config = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": path}}
    connections.settings[_FILE] = connections.configure_settings(config)[DEFAULT_DB_ALIAS]
    try:
        migrate(_FILE)
        yield
    finally:
        connections[_FILE].close()
        del connections[_FILE], connections.settings[_FILE]


def _copy(source: str, target: str) -> None:
    """Replace every table's rows in the target database with those of the source.

    It does not use `loaddata`, which is far slower and cuts times to milliseconds.
    """
    models: list[Any] = apps.get_models(include_auto_created=True)
    database = connections[target]
    quote = database.ops.quote_name
    with transaction.atomic(target), database.cursor() as cursor:
        # Django checks foreign keys at the commit, so the tables may come in any order.
        for statement in database.ops.sql_flush(no_style(), [m._meta.db_table for m in models]):
            cursor.execute(statement)
        for model in models:
            fields = model._meta.concrete_fields
            insert = "INSERT INTO {} ({}) VALUES ({})".format(
                quote(model._meta.db_table),
                ", ".join(quote(field.column) for field in fields),
                ", ".join(["%s"] * len(fields)),
            )
            stored = model._base_manager.using(source).order_by("pk")
            rows = (
                [f.get_db_prep_save(value, database) for f, value in zip(fields, row, strict=True)]
                for row in stored.values_list(*(f.attname for f in fields)).iterator(_BATCH)
            )
            for batch in in_slices(rows, _BATCH):
                cursor.executemany(insert, batch)
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
