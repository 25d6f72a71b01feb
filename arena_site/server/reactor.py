"""Twisted's asyncio reactor on uvloop, with less work for each frame. Import it before Daphne."""

# mypy: disable-error-code="no-untyped-call"

from typing import Any

import uvloop
from twisted.internet.asyncioreactor import AsyncioSelectorReactor
from twisted.internet.main import installReactor

loop = uvloop.new_event_loop()


class EagerReactor(AsyncioSelectorReactor):
    """Writes at once, and polls only if the socket's buffer is full.

    Twisted polls before every write.
    """

    def __init__(self) -> None:
        self._untried: set[Any] = set()
        super().__init__(loop)

    def addWriter(self, writer: Any) -> None:
        if writer not in self._untried and writer not in self._writers:
            self._untried.add(writer)
            loop.call_soon(self._try_writing, writer)

    def removeWriter(self, writer: Any) -> None:
        self._untried.discard(writer)
        if writer in self._writers:
            super().removeWriter(writer)

    def _try_writing(self, writer: Any) -> None:
        if writer in self._untried:
            self._readOrWrite(writer, False)  # The writer removes itself once its buffer is empty.
        if writer in self._untried:
            self._untried.remove(writer)
            super().addWriter(writer)


reactor: Any = EagerReactor()
installReactor(reactor)
