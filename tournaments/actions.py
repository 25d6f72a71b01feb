"""Making a run and resuming one. Each gives a `Runner`, and holds the run's lock meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from typing import Any

from django.db import transaction

from agents.hosting.turns import OverBudgetError
from agents.programs.processes import AgentFailedError
from agents.providers.outcomes import EndpointError
from arena_lib import locks
from matches.actions import forking
from matches.actions.starting import Prelude
from matches.models import Match
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, Run, RunKind
from tournaments.runner import contestants, judging, schedules, trials
from tournaments.runner.running import Runner

_FIRST_RUN_LOCK = 0x52554E << 32

Confirm = Callable[[Runner], bool]


class RunRefusedError(Exception):
    """Nothing was played."""


@dataclass(frozen=True)
class Plan:
    kind: RunKind
    label: str
    profile: Profile
    setting: dict[str, Any] = field(default_factory=dict)
    fixtures: list[Fixture] | None = None
    """Unsaved. Without them, the profile is scheduled."""
    published: bool = False


@dataclass(frozen=True)
class Overrides:
    """What a command's flags change in a profile. None leaves a value as it is."""

    budget_usd: float | None = None
    seed: int | None = None

    def applied_to(self, profile: dict[str, Any]) -> Profile:
        given = {key: value for key, value in asdict(self).items() if value is not None}
        return Profile.model_validate(profile | given)


@contextmanager
def new_run(plan: Plan, confirm: Confirm) -> Iterator[Runner]:
    """Each model and agent is tried, and then `confirm` is asked. If either fails, no run is kept.

    A run of bots alone costs nothing, so it needs no confirmation.
    """
    profile, setting = judging.with_judges(plan.profile, plan.setting)
    fixtures = schedules.fixtures(plan.kind, profile) if plan.fixtures is None else plan.fixtures
    judging.check_impartial(profile, fixtures)
    with transaction.atomic():
        run = Run.objects.create(
            kind=plan.kind,
            label=plan.label[:100],
            profile=profile.model_dump(mode="json"),
            setting=setting | {"arena_version": version("arena-server")},
        )
        run.schedule(fixtures)
        cast = contestants.register(run, profile)
    with claim(run), closing(Runner(run, profile, cast, _prelude(run))) as runner:
        try:
            approve(runner, confirm)
        except BaseException:
            contestants.players_of(run).delete()
            run.delete()
            raise
        run.published = plan.published
        run.save(update_fields=["published"])
        yield runner


@contextmanager
def resumed_run(kind: RunKind, run_id: int, overrides: Overrides) -> Iterator[Runner]:
    run = Run.objects.filter(pk=run_id, kind=kind).first()
    if run is None:
        raise RunRefusedError(f"This data folder has no {kind} run {run_id}.")
    with claim(run):
        profile = overrides.applied_to(run.profile)
        run.profile = profile.model_dump(mode="json")
        run.save(update_fields=["profile"])
        cast = contestants.register(run, profile)
        with closing(Runner(run, profile, cast, _prelude(run))) as runner:
            _try_agents(runner)  # From another folder, it would forfeit every match.
            yield runner


@contextmanager
def claim(run: Run) -> Iterator[None]:
    try:
        with locks.exclusive(f"runs/{run.pk}", _FIRST_RUN_LOCK + run.pk, wait=False):
            yield
    except locks.LockTakenError:
        raise RunRefusedError(f"Run {run.pk} is being played by another process.") from None


def approve(runner: Runner, confirm: Confirm) -> None:
    if (_try_agents(runner) | _try_models(runner)) and not confirm(runner):
        raise RunRefusedError("Nothing was played.")


def _prelude(run: Run) -> Prelude | None:
    if run.kind != RunKind.FORK:
        return None
    return forking.prelude_of(Match.objects.get(pk=run.setting["parent"]), run.setting["after"])


def _try_agents(runner: Runner) -> bool:
    """Returns whether there are any."""
    pools = {
        name: each.processes for name, each in runner.context.contestants.items() if each.processes
    }
    for name, pool in pools.items():
        try:
            with pool.lend() as process:
                process.start()
        except AgentFailedError as error:
            raise RunRefusedError(f"The agent of {name} could not be loaded.\n{error}") from None
    return bool(pools)


def _try_models(runner: Runner) -> bool:
    """Those that have matches to play. Returns whether there are any."""
    context = runner.context
    unplayed = runner.run.fixtures.filter(match__ended_at=None).values_list("game", "lineup")
    due = {name for each in unplayed for name in context.profile.needed_by(*each)}
    models = {
        name: each.endpoint
        for name, each in context.contestants.items()
        if each.endpoint and (name in due or context.profile.precision)
    }
    for name, endpoint in models.items():
        try:
            trials.try_out(endpoint, context.profile.turn_seconds, context.budget)
        except OverBudgetError:
            raise RunRefusedError(f"The budget cannot cover even one call to {name}.") from None
        except EndpointError as error:
            raise RunRefusedError(f"The trial call to {name} failed. {error}") from None
    return bool(models)
