"""Prepared statements on a psycopg connection, each run in one call to libpq.

A cursor costs three times as much, and gives up the GIL at each of its half-dozen steps.
"""

import itertools
import re
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg import abc
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ConnStatus, ExecStatus, TransactionStatus
from psycopg.pq.abc import PGconn, PGresult

_known: WeakKeyDictionary[psycopg.Connection[Any], tuple[dict[str, bytes], abc.Transformer]]
_known = WeakKeyDictionary()
"""For each connection, the names of the statements that it has prepared, and its adapter."""
LONG_LIST = 20
"""A statement with a longer one is planned afresh. A kept plan compares each row with each item."""


def execute(
    connection: psycopg.Connection[Any], statement: str, values: Sequence[object]
) -> list[tuple[Any, ...]]:
    if connection not in _known:  # Given the connection itself, the adapter would keep it alive.
        _known[connection] = {}, Transformer(connection.adapters)
    server, (names, adapter) = connection.pgconn, _known[connection]
    if not connection.autocommit and server.transaction_status == TransactionStatus.IDLE:
        _checked(server, server.exec_(b"BEGIN"))  # As a cursor would. psycopg then commits it.
    texts: Any = adapter.dump_sequence(values, [PyFormat.TEXT] * len(values))
    if any(type(value) is list and len(value) > LONG_LIST for value in values):
        result = server.exec_params(_numbered(statement), texts)
    else:
        if statement not in names:
            name = b"arena%d" % len(names)
            _checked(server, server.prepare(name, _numbered(statement)))
            names[statement] = name
        result = server.exec_prepared(names[statement], texts)
    if not _checked(server, result).ntuples:
        return []
    adapter.set_pgresult(result)
    return adapter.load_rows(0, result.ntuples, tuple)


def _numbered(statement: str) -> bytes:
    numbers = itertools.count(1)
    return re.sub("%s", lambda _: f"${next(numbers)}", statement).encode()


def _checked(server: PGconn, result: PGresult) -> PGresult:
    if result.status != ExecStatus.FATAL_ERROR:
        return result
    if server.status == ConnStatus.BAD:  # libpq gives a lost connection no SQLSTATE.
        raise psycopg.OperationalError(result.get_error_message())
    raise error_from_result(result)
