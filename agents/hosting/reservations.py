"""Spending caps, which work alike for a model's day, the judges' day and a run.

A call is stored at the most that it could cost before it goes out, and corrected afterwards. So the
calls' rows are a budget's whole state, and it holds across processes and crashes.
"""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import partial
from typing import Protocol

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from agents import queries
from agents.hosting import charges
from agents.models import Call, Endpoint
from agents.providers.outcomes import EndpointError
from arena_lib import priority, sql

RETRY_SECONDS = 0.05

_waiter_locks: dict[int, threading.Lock] = {}
"""A lock for each budget, so that only one of this process's waiting calls polls the database."""
_wanting_more: set[int] = set()
"""The ids of the stored calls that wait for a larger reservation."""


class OverBudgetError(EndpointError):
    def __init__(self) -> None:
        super().__init__("This call could take the spending past the budget.", retryable=False)


class Payer(Protocol):
    def __call__(self, endpoint: Endpoint, prompt: str, call: Call) -> bool:
        """Reserve the call's highest possible cost, and return whether there was room for it."""


class _Room(Enum):
    TAKEN = auto()
    LATER = auto()
    NEVER = auto()


@dataclass(frozen=True)
class Budget:
    """A cap on what the calls that are recorded under one `lineage` may cost together."""

    lineage: int
    cap: float | None
    lock: Callable[[], object]
    """Locks a row until the transaction ends, so that calls are admitted one at a time."""
    since: datetime | None = None
    longest_call: float = 0
    """The longest that a call can take, in seconds.

    If it is set, a call that does not fit waits for the calls in flight to end.
    """
    is_wanted: Callable[[], bool] = lambda: True
    """Returns whether a waiting call is still needed. It is called after each wait."""

    @property
    def calls(self) -> QuerySet[Call]:
        calls = Call.objects.filter(lineage=self.lineage)
        return calls.filter(started_at__gte=self.since) if self.since else calls

    def reserve(self, endpoint: Endpoint, prompt: str, call: Call) -> bool:
        """Store a model's call at its highest possible cost, unless that would pass the cap."""

        def price() -> float:
            if self.cap is not None and (endpoint.may_cost_money or endpoint.settings.prices):
                return charges.hold_room(endpoint, prompt, call)
            call.cost = charges.most_it_can_cost(endpoint, prompt)
            return 0

        call.player = endpoint.player
        return self.hold(call, price)

    def hold(self, call: Call, price: Callable[[], float]) -> bool:
        """Store a call, or raise a stored one's reservation, if it fits under the cap.

        `price` gives the call its highest cost, and returns that. It is asked again after each
        wait, because an answer that came meanwhile may have shown that more is possible.
        """
        call.lineage = self.lineage
        if (room := self._take_room(call, price())) is _Room.LATER:
            room = self._wait_for_room(call, price)
        return room is _Room.TAKEN

    def _wait_for_room(self, call: Call, price: Callable[[], float]) -> _Room:
        room = _Room.LATER
        in_turn = (
            nullcontext() if call.pk else _waiter_locks.setdefault(self.lineage, threading.Lock())
        )
        stored = {call.pk} if call.pk else set()
        _wanting_more.update(stored)
        try:
            with priority.waiting(), in_turn:
                while self.is_wanted() and (room := self._take_room(call, price())) is _Room.LATER:
                    with priority.waiting():
                        time.sleep(RETRY_SECONDS)
        finally:
            _wanting_more.difference_update(stored)
        return room

    def _take_room(self, call: Call, charge: float) -> _Room:
        if self.cap is None:
            _store(call)
            return _Room.TAKEN
        others = partial(queries.charged, self.lineage, self.since, without=call.pk)
        with transaction.atomic():
            self.lock()
            if others() + charge > self.cap:
                if self._may_free_room(call):
                    return _Room.LATER
                if others() + charge > self.cap:  # The last call may have just ended.
                    return _Room.NEVER
            _store(call)
        return _Room.TAKEN

    def _may_free_room(self, call: Call) -> bool:
        """Return whether another call is in flight. Most cost far less than they have reserved."""
        if not self.longest_call:
            return False
        began = timezone.now() - timedelta(seconds=self.longest_call)
        others = self.calls.exclude(pk=call.pk) if call.pk else self.calls
        in_flight = others.filter(seconds=None, error="", started_at__gt=began)
        # Calls that all wait for each other would wait for ever.
        return in_flight.exclude(pk__in=set(_wanting_more) if call.pk else ()).exists()


def total_charge(calls: QuerySet[Call]) -> float:
    return calls.aggregate(total=Sum(charges.CHARGE))["total"] or 0.0


def _store(call: Call) -> None:
    if call.pk:
        sql.update([call])
    else:
        call.started_at = timezone.now()
        sql.insert(call)
