"""Locks that hold across every process and host that shares the database."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.conf import settings
from django.db import connection


class LockTakenError(Exception):
    pass


@contextmanager
def exclusive(name: str, number: int, *, wait: bool) -> Iterator[None]:
    """Hold a lock, which is also released if this process is killed.

    SQLite's processes share a folder, so they lock a file of this name. Postgres locks the number.
    """
    if connection.vendor == "sqlite":
        path = settings.ARENA_DATA_DIR / f"{name}.lock"
        path.parent.mkdir(exist_ok=True)
        with path.open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                raise LockTakenError(name) from None
            yield
        return
    # Not from the pool, which would hide why it cannot connect. Closing releases the lock.
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as session:
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        if session.execute(f"SELECT {function}(%s)", [number]).fetchone() == (False,):
            raise LockTakenError(name)
        yield
