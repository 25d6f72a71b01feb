"""Finding out that a model's settings are wrong before a run has spent much on it."""

import operator
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from django.db import connection

from agents.hosting import context_check, turns
from agents.hosting.completions import Prompt
from agents.hosting.reservations import OverBudgetError
from agents.providers import requests
from agents.providers.outcomes import Completion, EndpointError
from arena_games import catalog
from arena_lib import priority
from arena_lib.resources import ShortageError
from tournaments.definitions import RunRefusedError
from tournaments.models import Contestant, Fixture, Run
from tournaments.playing import contestants, spending
from tournaments.scheduling import stopping

T = TypeVar("T")
R = TypeVar("R")

TRIAL_SECONDS = 60
"""How long a trial call keeps retrying after a provider's temporary errors."""


class TrialFailedError(RunRefusedError):
    pass


def try_models(run: Run) -> None:
    """Try each model that needs it and has matches to play, or raise `TrialFailedError`."""
    if not (untried := list(run.contestants.filter(needs_trial=True))):
        return
    fixtures = stopping.still_to_play(run)
    needed = needed_for(run, fixtures)
    # Under a cap, nothing is known yet of what a call may cost, so each waits for the last.
    map_calls = _map_at_once if run.terms.budget_usd is None else map
    due = [each for each in untried if each.name in needed]
    list(map_calls(partial(_try_out, fixtures, map_calls), due))
    run.contestants.filter(needs_trial=True).update(needs_trial=False)


def request(run: Run) -> None:
    """Have every model tried again before the run goes on."""
    models = [each.name for each in run.terms.cast if each.model]
    run.contestants.filter(name__in=models).update(needs_trial=True)


def needed_for(run: Run, fixtures: list[Fixture]) -> set[str | None]:
    """Return the names of the contestants that have these matches to play or to judge."""
    profile = run.terms
    if run.grows and fixtures:  # An adaptive suite may choose any opponent.
        return {each.name for each in profile.cast}
    return {name for each in fixtures for name in profile.needed_by(each.game, each.lineup)}


def _try_out(
    fixtures: list[Fixture], map_calls: Callable[..., Iterable[Any]], model: Contestant
) -> None:
    """Check that the model answers, and that it reads its games' longest prompts."""
    profile, pay = model.run.terms, spending.budget_of(model.run).reserve
    games = sorted({fixture.game for fixture in fixtures if model.name in fixture.lineup})

    def ask(prompt: Prompt) -> Completion:
        give_up_at = time.monotonic() + TRIAL_SECONDS

        def may_retry(error: EndpointError) -> bool:
            # Anything but a provider's own error is most likely a wrong address.
            return error.answered and time.monotonic() + error.retry_after < give_up_at

        return turns.ask(endpoint, prompt, profile.turn_seconds, None, None, pay, may_retry)

    def answers() -> None:
        if fault := ask(requests.harmless(endpoint.settings)).settings_fault:
            raise EndpointError(fault, retryable=False)

    try:
        # Advice lengthens the system prompt, and each game has its own.
        advised = (contestants.endpoint_of(model, game) for game in (None, *games))
        endpoint = max(advised, key=lambda each: len(each.system_prompt))
        seated_in = [catalog.games()[game] for game in games]
        reads_all = partial(
            context_check.check, endpoint.settings, seated_in, ask, profile.turns, map_calls
        )
        list(map_calls(operator.call, [answers, reads_all]))
    except OverBudgetError:
        raise TrialFailedError(f"The budget cannot cover the trial calls to {model}.") from None
    except (EndpointError, ShortageError) as error:
        raise TrialFailedError(f"The trial call to {model} failed. {error}") from None


def _map_at_once(work: Callable[[T], R], items: list[T]) -> list[R]:
    def in_a_thread(item: T) -> R:
        try:
            return work(item)
        finally:
            connection.close()

    with priority.waiting(), ThreadPoolExecutor(len(items) or 1) as pool:
        return list(pool.map(in_a_thread, items))
