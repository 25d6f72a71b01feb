"""Getting a hosted model's reply within a turn's clock, and keeping the record of it."""

import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from django.db.models import F

from agents.hosting import budget as daily_budget
from agents.hosting import charges, follow_ups, truncation
from agents.hosting.completions import Prompt, as_request, complete
from agents.hosting.reservations import OverBudgetError, Payer
from agents.models import KEPT_FAILING, Call, Endpoint, Kind, Player
from agents.providers import requests
from agents.providers.outcomes import Completion, EndpointError, Usage
from agents.providers.requests import Request
from arena_lib import priority, sql
from arena_lib.resources import ShortageError

logger = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 10
"""The longest pause between retries, unless the provider asks for a longer one."""
SHORTAGE_SECONDS = 10
"""How long a turn waits, off its clock, for this process to have a file or memory to spare."""
RECOUNT_SECONDS = 60
"""The shortest timeout for recounting a prompt's tokens, however late its answer came."""
FAILED_TURNS_ALLOWED = 2
"""How many turns in a row may fail. One more pauses the model.

A permanent failure, such as a 401, pauses it at once.
"""


def ask(
    endpoint: Endpoint,
    prompt: Prompt,
    seconds: float,
    match_id: int | None,
    move: int | None,
    pay: Payer = daily_budget.reserve,
    may_retry: Callable[[EndpointError], bool] = lambda _: True,
    *,
    may_pause: Callable[[], bool] = lambda: True,
    whole_only: bool = False,
) -> Completion:
    """Get an answer, retrying temporary failures until the seconds are used up.

    The completion's cost is that of all the calls that it took. `may_pause` is asked after a
    lasting failure, and gives False if that may be this prompt's doing and another will be tried.
    With `whole_only`, the answer to a prompt that the server truncated is such a failure.
    """
    asking = _AnswerAttempts(endpoint, time.monotonic() + seconds, match_id, move, pay, may_retry)
    try:
        completion = asking.answer(as_request(endpoint, prompt), whole_only=whole_only)
    except OverBudgetError:
        raise
    except EndpointError as error:
        if (error.retryable or may_pause()) and not asking.was_called_off:
            _count_failure(endpoint, error)
        raise
    if endpoint.failed_turns:
        Endpoint.objects.filter(pk=endpoint.pk).update(failed_turns=0)
    return replace(completion, cost=sum(asking.costs) if any(asking.costs) else completion.cost)


@dataclass
class _AnswerAttempts:
    """The calls that it takes to get one answer."""

    endpoint: Endpoint
    deadline: float
    match_id: int | None
    move: int | None
    pay: Payer
    may_retry: Callable[[EndpointError], bool]
    costs: list[float] = field(default_factory=list)
    was_called_off: bool = False
    _latest: Call = field(default_factory=Call)
    """The latest call that sent the move's own prompt."""

    def answer(self, request: Request, *, whole_only: bool) -> Completion:
        records: list[Call] = []

        def send(part: Request) -> Completion:
            completion, record = self._retried(part, self.move)
            records.append(record)
            if (
                completion.warning
                and not part.continuation
                and self._is_truncated(part, completion)
            ):
                self._note_truncation(record, completion.warning, is_fatal=whole_only)
                return completion
            return replace(completion, warning="")

        whole = follow_ups.whole_answer(send, request, self.endpoint.settings.token_limit)
        if len(records) > 1:  # Replays and exports show the reasoning of a move's last call.
            Call.objects.filter(pk=records[-1].pk).update(reasoning=whole.reasoning)
        return whole

    def _retried(self, request: Request, move: int | None) -> tuple[Completion, Call]:
        backoff, check = FIRST_PAUSE_SECONDS, follow_ups.RefusalCheck(self._harmless_prompt_works)
        while True:
            try:
                return self._once(request, move)
            except EndpointError as error:
                # Outside a match the prompt is a harmless one already.
                if move and (refusal := check.refusal_in(error)):
                    return refusal, self._note_refusal(error)
                left = self.deadline - time.monotonic()
                # Near the end the pauses shrink, so that the last of the clock is used too.
                usual = min(backoff * random.uniform(0.75, 1.25), left / 2)
                pause = max(usual, error.retry_after, FIRST_PAUSE_SECONDS / 2)
                if not error.retryable or pause + FIRST_PAUSE_SECONDS >= left:
                    raise
                if not self.may_retry(error):
                    self.was_called_off = True
                    raise
            with priority.waiting():
                time.sleep(pause)
            backoff = min(2 * backoff, LONGEST_PAUSE_SECONDS)

    def _once(self, request: Request, move: int | None) -> tuple[Completion, Call]:
        """Make one call. Repeat it, off the turn's clock, if this process ran out of a resource."""
        seconds = self.deadline - time.monotonic()
        give_up_at = time.monotonic() + SHORTAGE_SECONDS
        while True:
            record = Call(match_id=self.match_id, move_number=move)
            if move:
                self._latest = record
            try:
                return call(self.endpoint, request, seconds, record, self.pay), record
            except ShortageError:
                if time.monotonic() > give_up_at:
                    raise
            finally:
                self.costs.append(record.cost or 0)
            with priority.waiting():
                time.sleep(FIRST_PAUSE_SECONDS * random.uniform(0.5, 1.5))
            self.deadline = time.monotonic() + seconds

    def _harmless_prompt_works(self) -> bool:
        try:
            return not self._once(requests.harmless(self.endpoint.settings), None)[0].refusal
        except OverBudgetError:
            raise
        except EndpointError:
            return False

    def _is_truncated(self, request: Request, answered: Completion) -> bool:
        """Return whether a low token count means truncation, by sending the prompt uncached.

        Some servers count only what they had not cached.
        """
        if self.match_id is None:  # The check before play sends nothing that is cached.
            return True
        brief = replace(self, endpoint=truncation.for_a_recount(self.endpoint))
        brief.deadline = max(self.deadline, time.monotonic() + RECOUNT_SECONDS)
        recount, _ = brief._retried(request.uncached(), None)
        return not truncation.was_cached(answered, recount)

    def _note_refusal(self, error: EndpointError) -> Call:
        record = self._latest
        record.error, record.notice, record.finish_reason = "", str(error), "refused"
        _store(self.endpoint, record)
        return record

    def _note_truncation(self, record: Call, warning: str, *, is_fatal: bool) -> None:
        record.truncated = True
        record.error, record.notice = (warning, "") if is_fatal else ("", record.notice or warning)
        _store(self.endpoint, record)
        # A run puts it in its report, and a check in its refusal.
        if record.match_id and self.endpoint.player.kind == Kind.HOSTED:
            logger.warning("%s: %s", self.endpoint.player, warning)
        if is_fatal:
            raise EndpointError(warning, retryable=False)


def call(
    endpoint: Endpoint,
    prompt: Prompt,
    seconds: float,
    record: Call,
    pay: Payer = daily_budget.reserve,
) -> Completion:
    """Make one request, charge it to the budget, and store its record if the model is saved.

    The completion has a warning if the server counted too few tokens for the prompt.
    """
    text = as_request(endpoint, prompt).text
    record.prompt_length = len(text)
    if not pay(endpoint, text, record):
        record.cost, record.error = 0, str(OverBudgetError())
        _store(endpoint, record)
        raise OverBudgetError
    try:
        with timed_call(record):
            completion = complete(endpoint, prompt, seconds)
    except ShortageError as error:
        _note_failure(record, error, is_billable=error.was_sent)
        raise
    except EndpointError as error:
        _note_failure(record, error, is_billable=error.billable)
        _charge(endpoint, record, error.usage)
        raise
    else:
        record.finish_reason = completion.finish_reason
        record.model_version = completion.model_version
        if record.move_number or not record.match_id:  # Otherwise it only tests the endpoint.
            record.reasoning, record.notice = completion.reasoning, completion.provider_error
        _charge(endpoint, record, completion.usage)
        if record.assumed_cost is not None:
            record.assumed_cost = charges.assumed_cost(text, completion)
        return replace(completion, cost=record.cost, warning=truncation.warning(record))
    finally:
        _store(endpoint, record)


@contextmanager
def timed_call(record: Call) -> Iterator[None]:
    """Time a call, during which this thread holds no database connection."""
    with priority.waiting():
        started = time.monotonic()
        try:
            yield
        finally:
            record.seconds = time.monotonic() - started


def _note_failure(record: Call, error: Exception, *, is_billable: bool) -> None:
    record.error = str(error)
    if not is_billable:
        record.cost = 0


def _store(endpoint: Endpoint, record: Call) -> None:
    if record.pk:
        sql.update([record], flush=False)  # If it is lost, the call keeps its reservation.
    elif endpoint.player.pk:
        record.save()


def _charge(endpoint: Endpoint, record: Call, usage: Usage) -> None:
    """Record a call's tokens and cost. If the cost cannot be told, the reserved cost stays."""
    record.prompt_tokens, record.completion_tokens = usage.prompt_tokens, usage.completion_tokens
    if (cost := endpoint.cost_of(usage)) is not None:
        record.cost = cost


def _count_failure(endpoint: Endpoint, error: EndpointError) -> None:
    if endpoint.player.kind != Kind.HOSTED:  # A run counts its contestants' failures itself.
        return
    if endpoint.differs_from_stored():  # Its owner has corrected it since this turn began.
        return
    stored = Endpoint.objects.filter(pk=endpoint.pk)
    stored.update(failed_turns=F("failed_turns") + 1)
    if not error.retryable or stored.filter(failed_turns__gt=FAILED_TURNS_ALLOWED).exists():
        why = f"{KEPT_FAILING} {error}"[:600]
        Player.objects.filter(pk=endpoint.pk, paused_because="").update(paused_because=why)
