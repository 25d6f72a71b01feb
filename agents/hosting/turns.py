"""Getting a hosted model's reply within a turn's clock, and keeping the record of it."""

import logging
import random
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from django.db import connection
from django.db.models import F

from agents.hosting import budget as daily_budget
from agents.hosting import truncation
from agents.hosting.completions import Prompt, as_messages, complete
from agents.models import KEPT_FAILING, Call, Endpoint, Kind, Player
from agents.providers.outcomes import Completion, EndpointError, Usage
from arena_lib import sql

logger = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 10
"""Unless the provider asks for longer."""
FAILED_TURNS_ALLOWED = 2
"""One more in a row pauses the model. A failure that cannot pass, such as a 401, does at once."""


class OverBudgetError(EndpointError):
    def __init__(self) -> None:
        super().__init__("This call could take the spending past the budget.", retryable=False)


class Budget(Protocol):
    def reserve(self, endpoint: Endpoint, prompt: str, call: Call) -> bool: ...

    def settle(self, call: Call) -> None: ...


class DailyBudget:
    """The ladder's budget. Its calls' rows are its ledger, so there is nothing more to settle."""

    def reserve(self, endpoint: Endpoint, prompt: str, call: Call) -> bool:
        return daily_budget.reserve(endpoint, prompt, call)

    def settle(self, call: Call) -> None:
        pass


_DAILY = DailyBudget()


def ask(
    endpoint: Endpoint,
    prompt: Prompt,
    seconds: float,
    match_id: int | None,
    move: int | None,
    budget: Budget = _DAILY,
    may_retry: Callable[[EndpointError], bool] = lambda _: True,
    *,
    may_pause: bool = True,
    whole_only: bool = False,
) -> Completion:
    """Retries a retryable failure until the seconds are used up, and then raises the last one.

    The completion's cost includes the attempts that failed. Turn `may_pause` off if a failure that
    cannot pass may be this prompt's doing, and another will be tried. With `whole_only`, the
    answer to a prompt that the server truncated is such a failure.
    """
    deadline, backoff, wasted = time.monotonic() + seconds, FIRST_PAUSE_SECONDS, 0.0
    while True:
        record = Call(match_id=match_id, move_number=move)
        try:
            left = deadline - time.monotonic()
            completion = call(endpoint, prompt, left, record, budget, whole_only=whole_only)
        except OverBudgetError:
            raise
        except EndpointError as error:
            wasted, left = wasted + (record.cost or 0), deadline - time.monotonic()
            # Near the end the pauses shrink, so that the last of the clock is used too.
            usual = min(backoff * random.uniform(0.75, 1.25), left / 2)
            pause = max(usual, error.retry_after, FIRST_PAUSE_SECONDS / 2)
            if not error.retryable or pause + FIRST_PAUSE_SECONDS >= left:
                if may_pause or error.retryable:
                    _count_failure(endpoint, error)
                raise
            if not may_retry(error):
                raise
            connection.close()
            time.sleep(pause)
            backoff = min(2 * backoff, LONGEST_PAUSE_SECONDS)
        else:
            if endpoint.failed_turns:
                Endpoint.objects.filter(pk=endpoint.pk).update(failed_turns=0)
            return (
                replace(completion, cost=(completion.cost or 0) + wasted) if wasted else completion
            )


def call(
    endpoint: Endpoint,
    prompt: Prompt,
    seconds: float,
    record: Call,
    budget: Budget = _DAILY,
    *,
    whole_only: bool = False,
) -> Completion:
    """One request, charged to the budget. It is stored unless the model itself is not yet."""
    text = "".join(message["content"] for message in as_messages(endpoint, prompt))
    record.prompt_length = len(text)
    if not budget.reserve(endpoint, text, record):
        record.cost, record.error = 0, str(OverBudgetError())
        _store(endpoint, record)
        raise OverBudgetError
    connection.close()  # No connection is held while a model thinks.
    started = time.monotonic()
    try:
        completion = complete(endpoint, prompt, seconds)
    except EndpointError as error:
        record.error, record.cost = str(error), record.cost if error.billable else 0
        _charge(endpoint, record, error.usage)
        raise
    else:
        record.finish_reason, record.reasoning = completion.finish_reason, completion.reasoning
        record.model_version = completion.model_version
        _charge(endpoint, record, completion.usage)
        if record.assumed_cost is not None:
            record.assumed_cost = daily_budget.assumed_cost(text, completion)
        warning = truncation.warning(record)
        record.truncated, record.notice = bool(warning), completion.provider_error or warning
        # A run puts it in its report, and a check in its refusal.
        if warning and record.match_id and endpoint.player.kind == Kind.HOSTED:
            logger.warning("%s: %s", endpoint.player, warning)
        if warning and whole_only:
            record.error, record.notice = warning, ""
            raise EndpointError(warning, retryable=False)
        return replace(completion, cost=record.cost, warning=warning)
    finally:
        record.seconds = time.monotonic() - started
        try:
            # First, so that the calls that wait on the budget learn from this one.
            _store(endpoint, record)
        finally:
            budget.settle(record)


def _store(endpoint: Endpoint, record: Call) -> None:
    if record.pk:
        sql.update([record])
    elif endpoint.player.pk:
        record.save()


def _charge(endpoint: Endpoint, record: Call, usage: Usage) -> None:
    """Where the provider reports too little to tell, the call keeps the cost reserved for it."""
    record.prompt_tokens, record.completion_tokens = usage.prompt_tokens, usage.completion_tokens
    if (cost := endpoint.cost_of(usage)) is not None:
        record.cost = cost


def _count_failure(endpoint: Endpoint, error: EndpointError) -> None:
    if endpoint.differs_from_stored():  # Its owner has corrected it since this turn began.
        return
    stored = Endpoint.objects.filter(pk=endpoint.pk)
    stored.update(failed_turns=F("failed_turns") + 1)
    if not error.retryable or stored.filter(failed_turns__gt=FAILED_TURNS_ALLOWED).exists():
        why = f"{KEPT_FAILING} {error}"[:600]
        Player.objects.filter(pk=endpoint.pk, paused_because="").update(paused_because=why)
