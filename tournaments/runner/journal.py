"""A run's events: numbered in order, stored with what they describe, then announced."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Max

from matches.runtime.hub import hub
from tournaments.models import Event, Run


class JournalClosedError(Exception):
    pass


class EventBatch:
    def __init__(self) -> None:
        self.events: list[Event] = []

    def add(self, kind: str, agent: str = "", t: int = 0, /, **payload: Any) -> None:
        self.events.append(Event(kind=kind, agent_id=agent, t=t, payload=payload))


class Journal:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._last: int = run.events.aggregate(last=Max("seq"))["last"] or 0
        self._lock = threading.Lock()
        self._closed = False

    @contextmanager
    def entry(self, *, last: bool = False) -> Iterator[EventBatch]:
        """One transaction, so that a crash never leaves a move without its events."""
        with self._lock:
            if self._closed:
                raise JournalClosedError
            entry = EventBatch()
            with transaction.atomic():
                yield entry
                for seq, event in enumerate(entry.events, self._last + 1):
                    event.run, event.seq = self._run, seq
                Event.objects.bulk_create(entry.events)
            self._last += len(entry.events)
            self._closed = last
            hub.publish(("run", self._run.pk), self._last)
