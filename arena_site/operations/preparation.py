"""Bringing the database up to date, as every command that needs it does first."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from agents.house import sync_bots
from agents.people import humanity
from arena_games import catalog
from matches.matchmaking.queue import sync_games

logger = logging.getLogger(__name__)

_MIGRATION_LOCK = 0x4152454E41


def prepare_database() -> None:
    for problem in catalog.problems():
        logger.warning("%s", problem)
    try:
        with _alone():
            call_command("migrate", interactive=False, verbosity=0)
            sync_bots()
            sync_games()
            humanity()
    except (OperationalError, psycopg.OperationalError) as error:
        raise CommandError(f"The database cannot be used: {error}") from None
    finally:
        connection.close()


@contextmanager
def _alone() -> Iterator[None]:
    """Several processes may start at once, and migrations are not safe to race."""
    if connection.vendor == "sqlite":
        with open(settings.ARENA_DATA_DIR / "migration.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    # Not from the pool, which would hide why it cannot connect. Closing releases the lock.
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as session:
        session.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        yield
