"""Prepared statements on a psycopg connection. Django's own cursors prepare nothing."""

import math
import time
from collections.abc import Sequence
from typing import Any

import psycopg

PLAN_SECONDS = 5
"""How long cached plans are kept.

A plan made while a table was small scans the whole table, and Postgres would keep it until it next
analyses that table.
"""


class _Statements:
    """A connection's cursors, one for each statement, since a reused cursor keeps its adapters."""

    def __init__(self) -> None:
        self.cursors: dict[str, tuple[Any, psycopg.Cursor[Any]]] = {}
        self.planned_at = -math.inf


def execute(
    connection: psycopg.Connection[Any], statement: str, values: Sequence[object]
) -> list[tuple[Any, ...]]:
    # A cursor refers to its connection, so a weak dictionary would never let go of either.
    own = vars(connection).get("arena") or vars(connection).setdefault("arena", _Statements())
    if time.monotonic() - own.planned_at > PLAN_SECONDS:
        connection.prepare_threshold = 5  # Django sets None, which forbids preparing.
        # Left to choose, Postgres plans a statement that takes a list afresh for every call.
        connection.execute("SET plan_cache_mode = force_generic_plan; DISCARD PLANS")
        own.planned_at = time.monotonic()
    if statement not in own.cursors:
        own.cursors[statement] = statement, psycopg.Cursor(connection)
    same_object, cursor = own.cursors[statement]
    cursor.execute(same_object, [_as_parameter(value) for value in values], prepare=True)
    rows: list[tuple[Any, ...]] = [] if cursor.rownumber is None else cursor.fetchall()
    cursor.pgresult.clear()  # Or the cursor would hold the result until its next use.
    return rows


def _as_parameter(value: object) -> object:
    """Write a list of ids as an array's text, which psycopg does far more slowly."""
    if type(value) is list and all(type(each) is int for each in value):
        return f"{{{','.join(map(str, value))}}}"
    return value
