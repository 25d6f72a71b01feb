"""Making a run and resuming one. Each gives a `Runner`, and holds the run's lock meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from agents.hosting.turns import OverBudgetError
from agents.providers.outcomes import EndpointError
from arena_lib import locks
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, Run, RunKind
from tournaments.runner import contestants, schedules, trials
from tournaments.runner.running import Runner

_FIRST_RUN_LOCK = 0x52554E << 32


class RunRefusedError(Exception):
    """Nothing was played."""


def with_budget(profile: dict[str, Any], cap: float | None) -> Profile:
    return Profile.model_validate(profile if cap is None else profile | {"budget_usd": cap})


@contextmanager
def new_run(
    kind: RunKind, label: str, profile: Profile, confirm: Callable[[Runner], bool]
) -> Iterator[Runner]:
    """Each model gets a trial call, and then `confirm` is asked. If either fails, no run is kept.

    A run of bots alone costs nothing, so it needs no confirmation.
    """
    fixtures = schedules.fixtures(kind, profile)
    with transaction.atomic():
        stored = profile.model_dump(mode="json")
        run = Run.objects.create(kind=kind, label=label[:100], profile=stored)
        for fixture in fixtures:
            fixture.run = run
        Fixture.objects.bulk_create(fixtures, batch_size=500)
        runner = Runner(run, profile, contestants.register(run, profile))
    with _claim(run):
        try:
            if _try_models(runner) and not confirm(runner):
                raise RunRefusedError("Nothing was played.")
        except BaseException:
            contestants.players_of(run).delete()
            run.delete()
            raise
        yield runner


@contextmanager
def resumed_run(kind: RunKind, run_id: int, cap: float | None = None) -> Iterator[Runner]:
    run = Run.objects.filter(pk=run_id, kind=kind).first()
    if run is None:
        raise RunRefusedError(f"This data folder has no {kind} run {run_id}.")
    with _claim(run):
        profile = with_budget(run.profile, cap)
        run.profile = profile.model_dump(mode="json")
        run.save(update_fields=["profile"])
        yield Runner(run, profile, contestants.register(run, profile))


@contextmanager
def _claim(run: Run) -> Iterator[None]:
    try:
        with locks.exclusive(f"runs/{run.pk}", _FIRST_RUN_LOCK + run.pk, wait=False):
            yield
    except locks.LockTakenError:
        raise RunRefusedError(f"Run {run.pk} is being played by another process.") from None


def _try_models(runner: Runner) -> bool:
    """Returns whether there are any."""
    context = runner.context
    models = {name: each.endpoint for name, each in context.contestants.items() if each.endpoint}
    for name, endpoint in models.items():
        try:
            trials.try_out(endpoint, context.profile.turn_seconds, context.budget)
        except OverBudgetError:
            raise RunRefusedError(f"The budget cannot cover even one call to {name}.") from None
        except EndpointError as error:
            raise RunRefusedError(f"The trial call to {name} failed. {error}") from None
    return bool(models)
