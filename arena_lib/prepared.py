"""Prepared statements on a psycopg connection. Django's own cursors prepare nothing."""

import math
import time
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import psycopg

PLAN_SECONDS = 5
"""How long cached plans are kept.

A plan made while a table was small scans the whole table, and Postgres would keep it until it next
analyses that table.
"""

_planned_at: WeakKeyDictionary[psycopg.Connection[Any], float] = WeakKeyDictionary()


def execute(
    connection: psycopg.Connection[Any], statement: Any, values: Sequence[object]
) -> list[tuple[Any, ...]]:
    if time.monotonic() - _planned_at.get(connection, -math.inf) > PLAN_SECONDS:
        connection.prepare_threshold = 5  # Django's None forbids it even when asked for.
        # Left to choose, Postgres plans a statement that takes a list afresh for every call.
        connection.execute("SET plan_cache_mode = force_generic_plan; DISCARD PLANS")
        _planned_at[connection] = time.monotonic()
    cursor = psycopg.Cursor(connection).execute(statement, values, prepare=True)
    return [] if cursor.rownumber is None else cursor.fetchall()
