"""Getting a hosted model's reply within a turn's clock, and keeping the record of it."""

import random
import time
from dataclasses import replace
from typing import Protocol

from django.db import connection
from django.db.models import F

from agents.hosting import budget
from agents.hosting.completions import Completion, EndpointError, complete
from agents.models import Call, Endpoint, Player

ATTEMPTS = 5
FIRST_PAUSE_SECONDS = 0.5
FAILED_TURNS_ALLOWED = 2
"""One more in a row pauses the model. A failure that cannot pass, such as a 401, does at once."""


class OverBudgetError(EndpointError):
    def __init__(self) -> None:
        super().__init__("This call could take the spending past the budget.", passing=False)


class Purse(Protocol):
    def reserve(self, endpoint: Endpoint, prompt: str, call: Call) -> bool: ...

    def settle(self, call: Call) -> None: ...


class DailyBudget:
    """The ladder's purse. Its calls' rows are its ledger, so there is nothing more to settle."""

    reserve = staticmethod(budget.reserve)

    def settle(self, call: Call) -> None:
        pass


_DAILY = DailyBudget()


def ask(
    endpoint: Endpoint, prompt: str, seconds: float, match_id: int, move: int, purse: Purse = _DAILY
) -> Completion:
    """Raises the last `EndpointError` once the attempts or the seconds are used up."""
    deadline = time.monotonic() + seconds
    attempt = 0
    while True:
        try:
            record = Call(match_id=match_id, move_number=move)
            completion = call(endpoint, prompt, deadline - time.monotonic(), record, purse)
        except OverBudgetError:
            raise
        except EndpointError as error:
            backoff = FIRST_PAUSE_SECONDS * 2**attempt * random.uniform(0.75, 1.25)
            pause, attempt = max(backoff, error.retry_after), attempt + 1
            if not error.passing or attempt == ATTEMPTS or time.monotonic() + pause >= deadline:
                _count_failure(endpoint, error)
                raise
            connection.close()
            time.sleep(pause)
        else:
            if endpoint.failed_turns:
                Endpoint.objects.filter(pk=endpoint.pk).update(failed_turns=0)
            return completion


def call(
    endpoint: Endpoint, prompt: str, seconds: float, record: Call, purse: Purse = _DAILY
) -> Completion:
    """One request, charged to the budget and stored."""
    if not purse.reserve(endpoint, prompt, record):
        record.cost, record.error = 0, str(OverBudgetError())
        record.save()
        raise OverBudgetError
    connection.close()  # No connection is held while a model thinks.
    started = time.monotonic()
    try:
        completion = complete(endpoint, prompt, seconds)
    except EndpointError as error:
        record.error, record.cost = str(error), record.cost if error.billable else 0
        raise
    else:
        record.finish_reason, record.reasoning = completion.finish_reason, completion.reasoning
        record.prompt_tokens = completion.prompt_tokens
        record.completion_tokens = completion.completion_tokens
        if record.prompt_tokens is not None and record.completion_tokens is not None:
            record.cost = endpoint.cost(record.prompt_tokens, record.completion_tokens)
        return replace(completion, cost=record.cost)
    finally:
        record.seconds = time.monotonic() - started
        purse.settle(record)
        record.save()


def _count_failure(endpoint: Endpoint, error: EndpointError) -> None:
    stored = Endpoint.objects.filter(pk=endpoint.pk)
    stored.update(failed_turns=F("failed_turns") + 1)
    if not error.passing or stored.filter(failed_turns__gt=FAILED_TURNS_ALLOWED).exists():
        why = f"Its endpoint kept failing. {error}"[:600]
        Player.objects.filter(pk=endpoint.pk, paused_because="").update(paused_because=why)
