"""Bringing the database up to date, as every command that needs it does first."""

import logging
import sqlite3

import psycopg
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from agents.house import sync_bots
from agents.people import humanity
from arena_games import catalog
from arena_lib import locks
from leaderboard.models import OPEN, Ladder
from matches.actions.rules_changes import archive_outdated_results
from matches.matchmaking.switches import sync_games

logger = logging.getLogger(__name__)

OLDEST_SQLITE = (3, 35)
"""The first SQLite version that has RETURNING. Django would accept 3.31."""
_MIGRATION_LOCK = 0x4152454E41


def prepare_database() -> None:
    if connection.vendor == "sqlite" and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise CommandError(
            f"Arena needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
            "Use a Python with a newer one, or set DATABASE_URL to use Postgres."
        )
    for problem in (*catalog.problems(), *catalog.why_some_are_off()):
        logger.warning("%s", problem)
    try:
        # Several processes may start at once, and migrations are not safe to race.
        with locks.exclusive("migration", _MIGRATION_LOCK, wait=True):
            migrate()
            sync_bots()
            sync_games()
            humanity()
            archive_outdated_results()
    except (OperationalError, psycopg.OperationalError) as error:
        raise CommandError(f"The database cannot be used: {error}") from None
    finally:
        connection.close()


def migrate(alias: str = DEFAULT_DB_ALIAS) -> None:
    database = connections[alias]
    if database.vendor == "sqlite" and not database.introspection.table_names():
        _create_tables(alias)
    call_command("migrate", database=alias, interactive=False, verbosity=0)


def _create_tables(alias: str) -> None:
    """Give an empty database today's tables at once. Going through each migration takes seconds."""
    recorded, history = MigrationRecorder.Migration, MigrationLoader(None).graph.nodes
    with connections[alias].schema_editor() as editor:
        editor.create_model(recorded)
        for model in apps.get_models():
            editor.create_model(model)
        applied = (recorded(app=app, name=name) for app, name in history)
        recorded.objects.using(alias).bulk_create(applied)
        Ladder.objects.using(alias).create(slug=OPEN, name="Open ladder")
