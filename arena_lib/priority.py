"""Keeping a worker's bulk work from delaying its urgent work.

Hundreds of a run's turns may become ready at once. Only a few go on at a time, so a ladder's turn
never queues behind them for the interpreter, a database connection or a referee.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

PLACES = 2

_places = threading.Semaphore(PLACES)
_this_thread = threading.local()


@contextmanager
def low() -> Iterator[None]:
    """Run the block once one of the places for bulk work is free."""
    with _places:
        _this_thread.has_a_place = True
        try:
            yield
        finally:
            _this_thread.has_a_place = False
            connection.close()


@contextmanager
def waiting() -> Iterator[None]:
    """Give up this thread's database connection, and its place if it has one, while it waits."""
    connection.close()
    if had_a_place := getattr(_this_thread, "has_a_place", False):
        _this_thread.has_a_place = False
        _places.release()
    try:
        yield
    finally:
        if had_a_place:
            connection.close()  # Those that have the places may need it.
            _places.acquire()
            _this_thread.has_a_place = True


def add_places(count: int) -> None:
    """Let more bulk work go on at once, in a process that has no urgent work."""
    _places.release(count)
