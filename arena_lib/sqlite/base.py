"""A SQLite backend whose writers queue on a lock, so each starts as soon as the last has finished.

SQLite has a waiting writer sleep and try again, for up to 100 ms at a time, so on a busy site one
could wait for over a second. That still settles the order between processes.
"""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from django.db.backends.sqlite3 import base

from arena_lib.sqlite import idle

LONGEST_WAIT_SECONDS = 5
"""The timeout for the write lock. After it, a writer waits under SQLite's own busy timeout."""

_WRITES = ("INSERT", "UPDATE", "DELETE", "BEGIN IMMEDIATE")
_turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
"""This process's write lock for each database file."""


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._held: threading.Lock | None = None
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        self._opened_with: Hashable = None
        self.execute_wrappers.append(self._execute_in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self._opened_with = str(conn_params), self.settings_dict["OPTIONS"].get("init_command")
        return idle.take(self._opened_with) or super().get_new_connection(conn_params)

    def create_cursor(self, name: str | None = None) -> Any:
        self._cursors.add(cursor := super().create_cursor(name))
        return cursor

    def _close(self) -> None:
        with self.wrap_database_errors:
            while self._cursors:  # One that is half read would keep an old view of the data.
                self._cursors.pop().close()
            if self.errors_occurred:
                self.connection.close()
            else:
                idle.keep(self._opened_with, self.connection)

    @contextmanager
    def turn_for(self, statement: str) -> Iterator[None]:
        """Hold the write lock while a statement writes, or until the transaction it begins ends."""
        if not self.connection.in_transaction and statement.lstrip().startswith(_WRITES):
            turn = _turns[str(self.settings_dict["NAME"])]
            self._held = turn if turn.acquire(timeout=LONGEST_WAIT_SECONDS) else None
        try:
            yield
        finally:
            if not self.connection.in_transaction:
                self._end_turn()

    def _execute_in_turn(self, execute: Callable[..., Any], statement: str, *rest: Any) -> Any:
        with self.turn_for(statement):
            return execute(statement, *rest)

    def commit(self) -> None:
        try:
            super().commit()
        finally:
            self._end_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self._held:
            self._held.release()
            self._held = None
