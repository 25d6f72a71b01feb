"""A pool of idle SQLite connections, which threads have given up and others can reuse.

A worker gives up its connection whenever it waits for a model. A new one would have to read the
schema and compile each statement again, which takes longer than the move itself.
"""

import atexit
import sqlite3
from collections import defaultdict, deque
from collections.abc import Hashable
from contextlib import suppress

MOST_IDLE = 8

_idle: dict[Hashable, deque[sqlite3.Connection]] = defaultdict(deque)
"""The idle connections, keyed by the settings that they were opened with."""


def take(settings: Hashable) -> sqlite3.Connection | None:
    with suppress(IndexError):
        return _idle[settings].pop()
    return None


def keep(settings: Hashable, connection: sqlite3.Connection) -> None:
    if connection.in_transaction or len(_idle[settings]) >= MOST_IDLE:
        connection.close()
    else:
        _idle[settings].append(connection)


@atexit.register
def close_all() -> None:
    """Close all idle connections.

    The last to close moves the write-ahead log into the database's own file.
    """
    for settings in list(_idle):
        while connection := take(settings):
            connection.close()
