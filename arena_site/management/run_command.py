"""What `smoke`, `race`, `rank` and `evaluate` share: checks, the question, progress and output."""

import fcntl
import json
import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import transaction
from pydantic import ValidationError
from tqdm import tqdm

from agents import mistakes
from agents.hosting import turns
from agents.providers.outcomes import EndpointError
from arena_games.referee.pool import referees
from arena_site.operations.preparation import prepare_database
from tournaments.analysis import printing
from tournaments.config.profiles import Profile, ProfileError
from tournaments.models import Fixture, Run, RunKind, RunStatus
from tournaments.pages import publishing
from tournaments.runner import contestants, logs, schedules, spending, trials
from tournaments.runner.running import Runner

INTERRUPTED = 130


class RunCommand(BaseCommand):
    kind: RunKind
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--yes", action="store_true", help="do not ask before spending")
        parser.add_argument("--json", action="store_true", help="print only JSON on stdout")
        parser.add_argument("--resume", type=int, metavar="RUN", help="carry on with this run")
        parser.add_argument(
            "--budget-usd", type=float, help="a hard cap, in place of the profile's"
        )

    def plan(self, options: dict[str, Any]) -> tuple[str, Profile]:
        """A new run's label and profile."""
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            runner = self._resumed(options) if options["resume"] else self._new(options)
        except ProfileError as error:
            raise CommandError(error) from None
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, each['loc']))}: {mistakes.describe(each)}"
                for each in error.errors()
            )
            raise CommandError("\n".join(faults)) from None
        run, stop = runner.run, runner.context.stop
        self.say(f"Run {run.pk}. If it stops early: arena {self.kind} --resume {run.pk}")
        self.say(publishing.where_to_see(run))
        for interruption in (signal.SIGINT, signal.SIGTERM):
            signal.signal(interruption, lambda *_: stop.set())
        self._play(runner)
        log = logs.write_log(run, Path.cwd())
        self.show(
            {
                "run": run.pk,
                "label": run.label,
                "status": run.status,
                "cost": run.cost,
                "log": str(log),
            }
            | run.report,
            options,
        )
        self.say(f"Spent: {printing.usd(run.cost)}. Log: {log}")
        if run.status != RunStatus.FINISHED:
            raise CommandError(
                f"The run is incomplete. To go on: arena {self.kind} --resume {run.pk}",
                returncode=INTERRUPTED if stop.is_set() else 1,
            )

    def show(self, report: dict[str, Any], options: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(report) if options["json"] else printing.report_text(report))

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def _new(self, options: dict[str, Any]) -> Runner:
        label, profile = self.plan(options)
        profile = _with_budget(profile.model_dump(mode="json"), options)
        fixtures = schedules.fixtures(self.kind, profile)
        _prepare()
        with transaction.atomic():
            run = Run.objects.create(
                kind=self.kind, label=label[:100], profile=profile.model_dump(mode="json")
            )
            for fixture in fixtures:
                fixture.run = run
            Fixture.objects.bulk_create(fixtures, batch_size=500)
            runner = Runner(run, profile, contestants.register(run, profile))
        self._claim(run)
        try:
            self._check_before_spending(runner, fixtures, options)
        except BaseException:
            contestants.players_of(run).delete()
            run.delete()
            raise
        return runner

    def _resumed(self, options: dict[str, Any]) -> Runner:
        _prepare()
        run = Run.objects.filter(pk=options["resume"]).first()
        if run is None or run.kind != self.kind:
            raise CommandError(f"This data folder has no {self.kind} run {options['resume']}.")
        self._claim(run)
        profile = _with_budget(run.profile, options)
        run.profile = profile.model_dump(mode="json")
        run.save(update_fields=["profile"])
        return Runner(run, profile, contestants.register(run, profile))

    def _claim(self, run: Run) -> None:
        """Held until this process ends, however it does."""
        (settings.ARENA_DATA_DIR / "runs").mkdir(exist_ok=True)
        self._lock = (settings.ARENA_DATA_DIR / "runs" / f"{run.pk}.lock").open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(f"Run {run.pk} is being played by another process.") from None

    def _check_before_spending(
        self, runner: Runner, fixtures: list[Fixture], options: dict[str, Any]
    ) -> None:
        context = runner.context
        models = {
            name: each.endpoint for name, each in context.contestants.items() if each.endpoint
        }
        for name, endpoint in models.items():
            try:
                trials.try_out(endpoint, context.profile.turn_seconds, context.budget)
            except turns.OverBudgetError:
                raise CommandError(f"The budget cannot cover even one call to {name}.") from None
            except EndpointError as error:
                raise CommandError(f"The trial call to {name} failed. {error}") from None
        if not models:
            return
        self.say(f"{len(fixtures)} matches. Estimated cost: {_estimate(runner)}")
        if sys.stdin.isatty() and not options["yes"]:
            self.say("Go on? [y/N]")
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise CommandError("Nothing was played.")

    def _play(self, runner: Runner) -> None:
        fixtures = runner.run.fixtures
        done = fixtures.filter(match__ended_at__isnull=False).count()
        quiet = not sys.stderr.isatty()
        to_revise = [
            each.player.pk for each in runner.context.contestants.values() if each.endpoint
        ]
        with tqdm(
            total=fixtures.count(), initial=done, unit="match", mininterval=10 if quiet else 0.2
        ) as bar:

            def progress(finished: int, spent: float) -> None:
                bar.set_postfix_str(printing.usd(spent), refresh=False)
                bar.update(finished - bar.n)
                answered = [runner.context.budget.answered[player] for player in to_revise]
                if answered and min(answered) >= spending.CALLS_TO_REVISE:
                    to_revise.clear()
                    revised = f"Revised estimate, from the first calls: {_estimate(runner)}"
                    bar.write(revised, file=sys.stderr)

            runner.play(progress)


def _estimate(runner: Runner) -> str:
    """For the whole run."""
    fixtures, profile = list(runner.run.fixtures.all()), runner.context.profile
    costs = spending.estimate(fixtures, runner.context.contestants, profile.turns)
    each = ", ".join(f"{name} {printing.usd(cost)}" for name, cost in sorted(costs.items()))
    cap = "none" if profile.budget_usd is None else printing.usd(profile.budget_usd)
    return f"{each}. Cap: {cap}."


def _with_budget(profile: dict[str, Any], options: dict[str, Any]) -> Profile:
    cap = options["budget_usd"]
    return Profile.model_validate(profile if cap is None else profile | {"budget_usd": cap})


def _prepare() -> None:
    referees.warm_up_in_background()
    database = settings.DATABASES["default"]["OPTIONS"]
    if "init_command" in database:  # Still safe against a crash. Only a power cut can lose a turn.
        database["init_command"] += "; PRAGMA synchronous=NORMAL"
    prepare_database()
