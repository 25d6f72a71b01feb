"""Keeping a worker's bulk work from delaying its urgent work.

Hundreds of a run's turns may become ready at once. Only a few go on at a time, so a ladder's turn
never queues behind them for the interpreter, a database connection or a referee.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

PLACES = 2


class _FairSemaphore:
    """A first-in, first-out semaphore, so that no thread can take a place back ahead of others."""

    def __init__(self, count: int) -> None:
        self._free, self._waiters = count, deque[threading.Event]()
        self._changing = threading.Lock()

    def take(self) -> None:
        with self._changing:
            if self._free:
                self._free -= 1
                return
            self._waiters.append(is_given := threading.Event())
        is_given.wait()

    def give(self) -> None:
        with self._changing:
            if self._waiters:
                self._waiters.popleft().set()
            else:
                self._free += 1


_places = _FairSemaphore(PLACES)
_this_thread = threading.local()


@contextmanager
def low() -> Iterator[None]:
    """Run the block once one of the places for bulk work is free."""
    _take_a_place()
    try:
        yield
    finally:
        _give_up_the_place()


@contextmanager
def waiting() -> Iterator[None]:
    """Give up this thread's database connection, and its place if it has one, while it waits."""
    had_a_place = _give_up_the_place()
    try:
        yield
    finally:
        if had_a_place:
            _take_a_place()


def _take_a_place() -> None:
    connection.close()  # The threads that hold the places may need this connection.
    _places.take()
    _this_thread.has_a_place = True


def _give_up_the_place() -> bool:
    if had_a_place := getattr(_this_thread, "has_a_place", False):
        _this_thread.has_a_place = False
        _places.give()
    connection.close()
    return had_a_place


def add_places(count: int) -> None:
    """Let more bulk work go on at once, in a process that has no urgent work."""
    for _ in range(count):
        _places.give()
