"""Ways in which Postgres fails while it stays up. Each lasts as long as its `with` block."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg

_OTHERS = """
    SELECT pid FROM pg_stat_activity WHERE datname = current_database()
    AND pid <> pg_backend_pid() AND backend_type = 'client backend' ORDER BY backend_start
"""


@contextmanager
def full_disk(url: str) -> Iterator[None]:
    """Postgres fails so when a table cannot grow. Rows that are only updated may find room."""
    fail = "RAISE disk_full USING MESSAGE = 'No space left on device'"
    with psycopg.connect(url, autocommit=True) as admin, _before_each_move(admin, fail):
        yield


@contextmanager
def read_only(url: str) -> Iterator[None]:
    """As after a failover, a connection that is opened meanwhile stays read-only for good."""
    with (
        psycopg.connect(url, autocommit=True) as admin,
        _for_new_connections(admin, "default_transaction_read_only", "on"),
    ):
        yield


@contextmanager
def statement_timeout(url: str) -> Iterator[None]:
    """Storing a move takes longer than a statement may."""
    with (
        psycopg.connect(url, autocommit=True) as admin,
        _for_new_connections(admin, "statement_timeout", "500"),
        _before_each_move(admin, "PERFORM pg_sleep(1)"),
    ):
        yield


@contextmanager
def too_many_connections(url: str, spared: float = 0) -> Iterator[None]:
    """The database takes no new connection, and keeps only the oldest share of those it has.

    The site's user must be no superuser, for whom Postgres makes an exception.
    """
    with psycopg.connect(url, user="arena", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {admin.info.dbname} CONNECTION LIMIT 0".encode())
        _drop_connections(admin, spared)
        try:
            yield
        finally:
            admin.execute(f"ALTER DATABASE {admin.info.dbname} CONNECTION LIMIT -1".encode())


@contextmanager
def _before_each_move(admin: psycopg.Connection[Any], statement: str) -> Iterator[None]:
    admin.execute(
        f"""
        CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN {statement}; RETURN NULL; END $$;
        CREATE TRIGGER fault BEFORE INSERT ON matches_move EXECUTE FUNCTION fault()
        """.encode()
    )
    try:
        yield
    finally:
        while True:
            with suppress(psycopg.errors.DeadlockDetected):
                admin.execute("DROP FUNCTION fault CASCADE")
                break


@contextmanager
def _for_new_connections(admin: psycopg.Connection[Any], name: str, value: str) -> Iterator[None]:
    admin.execute(f"ALTER DATABASE {admin.info.dbname} SET {name} = {value}".encode())
    _drop_connections(admin, spared=0)
    try:
        yield
    finally:
        admin.execute(f"ALTER DATABASE {admin.info.dbname} RESET {name}".encode())


def _drop_connections(admin: psycopg.Connection[Any], spared: float) -> None:
    others = admin.execute(_OTHERS).fetchall()
    for row in others[round(spared * len(others)) :]:
        admin.execute("SELECT pg_terminate_backend(%s)", row)
