"""Hand-written statements, for the steps that every match takes. All else uses the ORM.

The ORM takes several times as long to compile a query as Postgres takes to run a prepared one.
Write for Postgres: `= ANY(%s)` and `FOR UPDATE` are translated for SQLite. A statement's text
must be a constant, with every value passed beside it.
"""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from pydantic_core import to_json

from arena_lib import prepared
from arena_lib.slices import in_slices

M = TypeVar("M", bound=models.Model)

_ROWS_A_STATEMENT = 16
"""SQLite compiles a statement for each number of rows, and keeps 128 for a connection."""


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


def load(model: type[M], clause: str, *values: object, only: tuple[str, ...] = ()) -> list[M]:
    """The rows of the model's table that a WHERE clause selects. `only` is as in the ORM."""
    select, names, converters = _reading(model, only)
    database, found = connections[DEFAULT_DB_ALIAS], []
    for row in map(list, run(f"{select} {clause}", *values)):
        for at, convert, column in converters:
            row[at] = convert(row[at], column, database)
        found.append(model.from_db(DEFAULT_DB_ALIAS, names, row))
    return found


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


def update(rows: Sequence[models.Model], *names: str) -> None:
    """Store the named columns, or else all."""
    if not rows:
        return
    model = type(rows[0])
    names = names or columns(model)
    if connections[DEFAULT_DB_ALIAS].vendor == "sqlite":
        _run_with_values(_update_from_values(model, names), rows, ("id", *names))
    else:
        statement = f"{update_from_json(model, names)} AND old.id = ANY(%s)"
        run(statement, as_json(rows, ("id", *names)), [row.pk for row in rows])


@cache
def columns(model: type[models.Model]) -> tuple[str, ...]:
    """The model's columns, except the primary key."""
    return tuple(field.attname for field in model._meta.fields if not field.primary_key)


@cache
def insert_from_json(model: type[models.Model]) -> str:
    """For Postgres. It takes any number of rows as one value, from `as_json`."""
    return f"{_insert_into(model)} SELECT {_quoted(columns(model))} FROM {_json_rows(model)}"


@cache
def update_from_json(model: type[models.Model], names: tuple[str, ...]) -> str:
    """Likewise. A further condition may follow, on the rows `old` and `given`."""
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
    template: str, rows: Sequence[models.Model], names: tuple[str, ...]
) -> list[tuple[Any, ...]]:
    """For SQLite. Each statement gives up the GIL, so one takes many rows."""
    one_row, found = f"({', '.join(['%s'] * len(names))})", []
    for part in in_slices(rows, _ROWS_A_STATEMENT):
        statement = template.format(f"VALUES {', '.join([one_row] * len(part))}")
        found += run(statement, *(value for row in part for value in _values_of(row, names)))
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


@cache
def _reading(
    model: type[models.Model], only: tuple[str, ...]
) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    database, table = connections[DEFAULT_DB_ALIAS], model._meta.db_table
    fields = [f for f in model._meta.fields if f.primary_key or f.attname in only or not only]
    names = [field.attname for field in fields]
    converters = [
        (at, convert, column)
        for at, column in enumerate(field.get_col(table) for field in fields)
        for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
    ]
    return f"SELECT {_quoted(tuple(names))} FROM {table}", names, converters


@cache
def _for_sqlite(statement: str) -> str:
    """SQLite has no arrays, and needs no row locks because a transaction locks the database."""
    statement = statement.replace("= ANY(%s)", "IN (SELECT value FROM json_each(%s))")
    return re.sub(r"FOR (NO KEY )?UPDATE( SKIP LOCKED)?", "", statement).replace("%s", "?")


def _sqlite_value(database: Any, value: object) -> Any:
    if isinstance(value, datetime):
        return database.ops.adapt_datetimefield_value(value)
    if isinstance(value, UUID):
        return value.hex
    return json.dumps(value) if isinstance(value, list) else value
