"""Hand-written statements, for the steps that every match takes. All else uses the ORM.

The ORM takes several times as long to compile a query as Postgres takes to run a prepared one.
Each app keeps its statements in its own `queries.py`.
Write for Postgres: `= ANY(%s)` and `FOR UPDATE` are translated for SQLite. A statement's text
must be a constant, with every value passed beside it.
"""

import json
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from string import ascii_lowercase
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from pydantic_core import to_json

from arena_lib import prepared
from arena_lib.slices import in_slices

M = TypeVar("M", bound=models.Model)
Part = type[models.Model] | tuple[type[models.Model], tuple[str, ...]]
"""A model, or a model with the only columns that are wanted of it."""

_ROWS_A_STATEMENT = 16
"""The most rows that one SQLite statement writes.

SQLite compiles a statement for each number of rows, and keeps 128 for a connection.
"""


def run(statement: str, *values: object) -> list[tuple[Any, ...]]:
    """Run a statement and return its raw rows. Use `load` to have times and JSON converted."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    database.validate_no_broken_transaction()
    with database.wrap_database_errors:
        if database.vendor == "postgresql":
            return prepared.execute(database.connection, statement, values)
        adapted = [_sqlite_value(database, value) for value in values]
        with database.turn_for(statement):
            return list(database.connection.execute(_for_sqlite(statement), adapted))


def value(statement: str, *values: object) -> Any:
    """Run a statement that gives one row of one column, and return that value."""
    return run(statement, *values)[0][0]


def run_unflushed(statement: str, *values: object) -> list[tuple[Any, ...]]:
    """Run a write that ends in RETURNING, and commit it without waiting for the disk.

    Others see it at once, and it outlasts this process. It would be lost if the database's machine
    failed before the next ordinary commit, which flushes the log of all that came before.
    """
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.in_atomic_block:  # The setting would hold for the whole transaction.
        return run(statement, *values)
    if database.vendor == "postgresql":
        return run(f"{statement}, set_config('synchronous_commit', 'off', true)", *values)
    usual = value("PRAGMA synchronous")
    run("PRAGMA synchronous = NORMAL")
    try:
        return run(statement, *values)
    finally:
        run(f"PRAGMA synchronous = {usual}")


def load(model: type[M], clause: str, *values: object, only: tuple[str, ...] = ()) -> list[M]:
    """Return the rows of the model's table that a WHERE clause selects. `only` is as in the ORM."""
    reader = _reader(model, only)
    rows = run(f"SELECT {_quoted(reader.names)} FROM {model._meta.db_table} {clause}", *values)
    return list(map(reader.instance, rows))


def load_joined(parts: Sequence[Part], clause: str, *values: object) -> list[list[Any]]:
    """Return one instance of each model for every row, or None where a LEFT JOIN found nothing.

    The first model's table is called `a`. The clause joins the others as `b`, `c` and so on.
    """
    select, readers = _joined_readers(tuple(parts))
    return [
        [
            None if row[span.start] is None else reader.instance(row[span])
            for span, reader in readers
        ]
        for row in run(f"{select} {clause}", *values)
    ]


def left_join(model: type[models.Model], key: str, alias: str, target_alias: str) -> str:
    """Return the join that follows one of the model's foreign keys, as the ORM would."""
    field: Any = model._meta.get_field(key)
    table, target = field.related_model._meta.db_table, field.target_field.column
    return f"LEFT JOIN {table} {target_alias} ON {target_alias}.{target} = {alias}.{field.column}"


def insert(*rows: models.Model, unless_present: bool = False) -> None:
    """Insert the rows and set their ids. `unless_present` skips conflicts, and sets no ids."""
    if not rows:
        return
    model = type(rows[0])
    names, ending = columns(model), "ON CONFLICT DO NOTHING" if unless_present else "RETURNING id"
    if connections[DEFAULT_DB_ALIAS].vendor == "sqlite":
        ids = _run_with_values(f"{_insert_into(model)} {{}} {ending}", rows, names)
    else:
        ids = run(f"{insert_from_json(model)} {ending}", as_json(rows, names))
    for row, (pk,) in zip(rows, sorted(ids), strict=False):
        row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


def update(rows: Sequence[models.Model], *names: str, flush: bool = True) -> None:
    """Store the named columns, or else all. Without `flush`, it commits as `run_unflushed` does."""
    if not rows:
        return
    model, execute = type(rows[0]), run if flush else run_unflushed
    names = names or columns(model)
    if connections[DEFAULT_DB_ALIAS].vendor == "sqlite":
        _run_with_values(_update_from_values(model, names), rows, ("id", *names), execute)
    else:
        statement = f"{update_from_json(model, names)} AND old.id = ANY(%s) RETURNING old.id"
        execute(statement, as_json(rows, ("id", *names)), [row.pk for row in rows])


@cache
def columns(model: type[models.Model]) -> tuple[str, ...]:
    """Return the names of the model's columns, except the primary key."""
    return tuple(field.attname for field in model._meta.fields if not field.primary_key)


@cache
def insert_from_json(model: type[models.Model]) -> str:
    """Return a Postgres INSERT that takes any number of rows as one value, from `as_json`."""
    return f"{_insert_into(model)} SELECT {_quoted(columns(model))} FROM {_json_rows(model)}"


@cache
def update_from_json(model: type[models.Model], names: tuple[str, ...]) -> str:
    """Return a Postgres UPDATE of these columns that takes its rows as one value, from `as_json`.

    A further condition may follow, on the rows `old` and `given`.
    """
    assignments = ", ".join(f'"{name}" = given."{name}"' for name in names)
    return (
        f"UPDATE {model._meta.db_table} old SET {assignments} "
        f"FROM {_json_rows(model)} WHERE old.id = given.id"
    )


def as_json(rows: Sequence[models.Model], names: Sequence[str]) -> str:
    return to_json([{name: held[name] for name in names} for held in map(vars, rows)]).decode()


def _json_rows(model: type[models.Model]) -> str:
    return f"jsonb_populate_recordset(NULL::{model._meta.db_table}, %s) given"


@cache
def _insert_into(model: type[models.Model]) -> str:
    return f"INSERT INTO {model._meta.db_table} ({_quoted(columns(model))})"


@cache
def _update_from_values(model: type[models.Model], names: tuple[str, ...]) -> str:
    assignments = ", ".join(f'"{name}" = column{at}' for at, name in enumerate(names, 2))
    return f"UPDATE {model._meta.db_table} SET {assignments} FROM ({{}}) WHERE id = column1"


def _run_with_values(
    template: str,
    rows: Sequence[models.Model],
    names: tuple[str, ...],
    execute: Callable[..., list[tuple[Any, ...]]] = run,
) -> list[tuple[Any, ...]]:
    """Run a SQLite statement with the rows as its VALUES list, and return what it returns.

    Each statement gives up the GIL, so one takes many rows.
    """
    one_row, found = f"({', '.join(['%s'] * len(names))})", []
    for part in in_slices(rows, _ROWS_A_STATEMENT):
        statement = template.format(f"VALUES {', '.join([one_row] * len(part))}")
        found += execute(statement, *(each for row in part for each in _values_of(row, names)))
    return found


def _values_of(row: models.Model, names: Sequence[str]) -> list[object]:
    held, are_json = vars(row), _json_columns(type(row))
    return [json.dumps(held[name]) if name in are_json else held[name] for name in names]


@cache
def _quoted(names: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in names)


@cache
def _json_columns(model: type[models.Model]) -> frozenset[str]:
    return frozenset(f.attname for f in model._meta.fields if isinstance(f, models.JSONField))


class _Reader(Generic[M]):
    """Makes instances of a model from raw rows."""

    def __init__(self, model: type[M], only: tuple[str, ...]) -> None:
        database, table = connections[DEFAULT_DB_ALIAS], model._meta.db_table
        fields = [f for f in model._meta.fields if f.primary_key or f.attname in only or not only]
        self.model, self.names = model, tuple(field.attname for field in fields)
        self._converters = [
            (at, convert, column)
            for at, column in enumerate(field.get_col(table) for field in fields)
            for convert in database.ops.get_db_converters(column)
            + column.get_db_converters(database)
        ]

    def instance(self, raw: Sequence[Any]) -> M:
        database, row = connections[DEFAULT_DB_ALIAS], list(raw)
        for at, convert, column in self._converters:
            row[at] = convert(row[at], column, database)
        return self.model.from_db(DEFAULT_DB_ALIAS, self.names, row)


@cache
def _reader(model: type[models.Model], only: tuple[str, ...]) -> _Reader[Any]:
    return _Reader(model, only)


@cache
def _joined_readers(parts: tuple[Part, ...]) -> tuple[str, list[tuple[slice, _Reader[Any]]]]:
    """Return the start of the statement, and each model's columns in a row with their reader."""
    selected, readers = list[str](), []
    for alias, part in zip(ascii_lowercase, parts, strict=False):
        reader = _reader(*part) if isinstance(part, tuple) else _reader(part, ())
        readers.append((slice(len(selected), len(selected) + len(reader.names)), reader))
        selected += [f'{alias}."{name}"' for name in reader.names]
    return f"SELECT {', '.join(selected)} FROM {readers[0][1].model._meta.db_table} a", readers


@cache
def _for_sqlite(statement: str) -> str:
    """Translate a Postgres statement for SQLite.

    SQLite has no arrays, and needs no row locks because a transaction locks the database.
    """
    statement = statement.replace("= ANY(%s)", "IN (SELECT value FROM json_each(%s))")
    return re.sub(r"FOR (NO KEY )?UPDATE( SKIP LOCKED)?", "", statement).replace("%s", "?")


def _sqlite_value(database: Any, value: object) -> Any:
    if isinstance(value, datetime):
        return database.ops.adapt_datetimefield_value(value)
    if isinstance(value, UUID):
        return value.hex
    return json.dumps(value) if isinstance(value, list) else value
