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


def execute(
    connection: psycopg.Connection[Any], statement: str, values: Sequence[object]
) -> list[tuple[Any, ...]]:
    if connection not in _known:  # Given the connection itself, the adapter would keep it alive.
        _known[connection] = {}, Transformer(connection.adapters)
    server, (names, adapter) = connection.pgconn, _known[connection]
    if not connection.autocommit and server.transaction_status == TransactionStatus.IDLE:
        _checked(server, server.exec_(b"BEGIN"))  # As a cursor would. psycopg then commits it.
    if statement not in names:
        name, numbers = b"arena%d" % len(names), itertools.count(1)
        numbered = re.sub("%s", lambda _: f"${next(numbers)}", statement)
        _checked(server, server.prepare(name, numbered.encode()))
        names[statement] = name
    texts: Any = adapter.dump_sequence(values, [PyFormat.TEXT] * len(values))
    result = _checked(server, server.exec_prepared(names[statement], texts))
    if not result.ntuples:
        return []
    adapter.set_pgresult(result)
    return adapter.load_rows(0, result.ntuples, tuple)


def _checked(server: PGconn, result: PGresult) -> PGresult:
    if result.status != ExecStatus.FATAL_ERROR:
        return result
    if server.status == ConnStatus.BAD:  # libpq gives a lost connection no SQLSTATE.
        raise psycopg.OperationalError(result.get_error_message())
    raise error_from_result(result)
