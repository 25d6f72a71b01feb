"""Prepared statements on a psycopg connection, each run in one call to libpq.

A cursor costs three times as much, and gives up the GIL at each of its half-dozen steps.
"""

import itertools
import math
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg import abc
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ConnStatus, DiagnosticField, ExecStatus, TransactionStatus
from psycopg.pq.abc import PGconn, PGresult

PLAN_SECONDS = 5
"""How long cached plans are kept.

A plan made while a table was small scans the whole table, and Postgres would keep it until it next
analyses that table.
"""


@dataclass
class _Session:
    adapter: abc.Transformer
    names: dict[str, bytes] = field(default_factory=dict)
    """The server's name for each statement that has been prepared on this connection."""
    planned_at: float = -math.inf


_sessions: WeakKeyDictionary[psycopg.Connection[Any], _Session] = WeakKeyDictionary()


def execute(
    connection: psycopg.Connection[Any], statement: str, values: Sequence[object]
) -> list[tuple[Any, ...]]:
    # The adapter must not refer to the connection, or the weak key would never be freed.
    if connection not in _sessions:
        _sessions[connection] = _Session(Transformer(connection.adapters))
    server, session = connection.pgconn, _sessions[connection]
    if not connection.autocommit and server.transaction_status == TransactionStatus.IDLE:
        _checked(server, server.exec_(b"BEGIN"))  # As a cursor would. psycopg then commits it.
    texts: Any = session.adapter.dump_sequence(values, [PyFormat.TEXT] * len(values))
    result = server.exec_prepared(_prepare(server, session, statement), texts)
    if not _checked(server, result).ntuples:
        return []
    session.adapter.set_pgresult(result)
    return session.adapter.load_rows(0, result.ntuples, tuple)


def _prepare(server: PGconn, session: _Session, statement: str) -> bytes:
    if time.monotonic() - session.planned_at > PLAN_SECONDS:
        # Left to choose, Postgres plans a statement that takes a list afresh for every call.
        _checked(server, server.exec_(b"SET plan_cache_mode = force_generic_plan; DISCARD PLANS"))
        session.planned_at = time.monotonic()
    if statement not in session.names:
        name = b"arena%d" % len(session.names)
        _checked(server, server.prepare(name, _numbered(statement)))
        session.names[statement] = name
    return session.names[statement]


def _numbered(statement: str) -> bytes:
    numbers = itertools.count(1)
    return re.sub("%s", lambda _: f"${next(numbers)}", statement).encode()


def _checked(server: PGconn, result: PGresult) -> PGresult:
    if result.status != ExecStatus.FATAL_ERROR:
        return result
    # A failed send has no SQLSTATE, and libpq may go on saying that the connection is good.
    if server.status == ConnStatus.BAD or not result.error_field(DiagnosticField.SQLSTATE):
        raise psycopg.OperationalError(result.get_error_message())
    raise error_from_result(result)
