"""Making a run and resuming one. Each gives a `Runner`, and holds the run's lock meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from django.db import transaction

from agents.hosting.turns import OverBudgetError
from agents.programs.processes import AgentFailedError
from agents.providers.outcomes import EndpointError
from arena_games import catalog
from arena_lib import locks
from arena_lib.resources import ShortageError
from matches.actions import forking
from matches.actions.starting import Prelude
from matches.models import Match
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, Run, RunKind
from tournaments.runner import contestants, judging, schedules, trials, versions
from tournaments.runner.contestants import Contestant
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
    max_turn_usd: float | None = None
    """For each of its Python agents."""

    def applied_to(self, profile: dict[str, Any]) -> Profile:
        values = {"budget_usd": self.budget_usd, "seed": self.seed}
        given: dict[str, Any] = {key: value for key, value in values.items() if value is not None}
        if self.max_turn_usd is not None:
            most = {"max_turn_usd": self.max_turn_usd}
            for key in ("profiles", "fillers"):
                listed = profile.get(key, ())
                given[key] = [each | most if each.get("agent") else each for each in listed]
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
        run.setting["token_limits"] = versions.token_limits(run, profile)
        cast = contestants.register(run, profile)
        with closing(Runner(run, profile, cast, _prelude(run))) as runner:
            versions.check_rules(run, {fixture.game for fixture in runner.to_play()})
            _try_agents(runner)
            run.profile = profile.model_dump(mode="json")
            run.save(update_fields=["profile", "setting"])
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


def _due(runner: Runner) -> dict[str, Contestant]:
    """Return the contestants that have matches to play or to judge."""
    profile, fixtures = runner.context.profile, runner.to_play()
    due = {name for each in fixtures for name in profile.needed_by(each.game, each.lineup)}
    everybody = runner.context.contestants.items()
    return {name: each for name, each in everybody if name in due or (profile.precision and due)}


def _try_agents(runner: Runner) -> bool:
    """Load each agent that has matches to play, and return whether there are any."""
    pools = {name: each.processes for name, each in _due(runner).items() if each.processes}
    for name, pool in pools.items():
        try:
            with pool.lend() as process:
                process.start()
        except AgentFailedError as error:
            raise RunRefusedError(f"The agent of {name} could not be loaded.\n{error}") from None
        most = runner.context.contestants[name].settings.max_turn_usd
        if runner.context.budget.cap is not None and most is None and not process.reserves:
            raise RunRefusedError(
                f"A cap cannot be kept, because nothing bounds what {name} spends. Have it call "
                "turn.reserve(usd) before each cost, or give the most that one turn costs as "
                "max_turn_usd or --max-turn-usd (0 if it is free)."
            )
    return bool(pools)


def _try_models(runner: Runner) -> bool:
    """Those that have matches to play. Returns whether there are any."""
    context = runner.context
    models = {name: each for name, each in _due(runner).items() if each.endpoint}
    fixtures = runner.to_play()
    for name, model in models.items():
        seated_in = sorted({fixture.game for fixture in fixtures if name in fixture.lineup})
        games = [catalog.games()[game] for game in seated_in]
        try:
            trials.try_out(model, games, context.profile, context.budget)
        except OverBudgetError:
            raise RunRefusedError(f"The budget cannot cover the trial calls to {name}.") from None
        except (EndpointError, ShortageError) as error:
            raise RunRefusedError(f"The trial call to {name} failed. {error}") from None
    return bool(models)
