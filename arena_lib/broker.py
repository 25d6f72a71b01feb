"""Sending Celery tasks from a thread of their own, so that a frozen broker holds nobody up.

Every task of ours is offered again if it is lost, so one may be dropped.
"""

import logging
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import current_app

logger = logging.getLogger(__name__)

MOST_WAITING = 20_000

_waiting: deque[tuple[str, tuple[object, ...]]] = deque(maxlen=MOST_WAITING)
_ready = threading.Condition()
_sender: list[threading.Thread] = []
_this_thread = threading.local()


@contextmanager
def capturing(task: str) -> Iterator[list[tuple[Any, ...]]]:
    """Collect the arguments of this thread's sends of a task, instead of sending them.

    The thread then does that work itself.
    """
    _this_thread.kept = {task: (found := list[tuple[Any, ...]]())}
    try:
        yield found
    finally:
        _this_thread.kept = {}


def send(task: str, *arguments: object) -> None:
    if (found := getattr(_this_thread, "kept", {}).get(task)) is not None:
        found.append(arguments)
        return
    with _ready:
        _waiting.append((task, arguments))
        _ready.notify()
        if not _sender:
            _sender.append(threading.Thread(target=_keep_sending, name="broker", daemon=True))
            _sender[0].start()


def _keep_sending() -> None:
    while True:
        with _ready:
            _ready.wait_for(lambda: _waiting)
            task, arguments = _waiting.popleft()
        try:
            current_app.send_task(task, arguments, ignore_result=True)
        except Exception as error:
            logger.warning("Tasks wait for the broker: %r", error)
            _waiting.clear()  # Each would take as long to fail, and keep newer ones waiting.
