"""What the commands that play a run share: checks, the question, progress and output."""

import json
import signal
import sys
from argparse import ArgumentParser
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from pydantic import ValidationError
from tqdm import tqdm

from arena_games.referee.pool import referees
from arena_lib import mistakes
from arena_site.operations.preparation import prepare_database
from matches.actions.forking import ForkRefusedError
from tournaments import actions, manifests
from tournaments.analysis import formats, printing
from tournaments.config.profiles import ProfileError
from tournaments.models import Fixture, Run, RunKind, RunStatus
from tournaments.pages import publishing
from tournaments.runner import logs, spending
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
        parser.add_argument(
            "--seed", type=int, help="play this seed's deals (default: a new, secret one)"
        )
        parser.add_argument(
            "--max-turn-usd", type=float, help="the most that a Python agent's turn costs"
        )

    def plan(self, options: dict[str, Any]) -> actions.Plan:
        raise NotImplementedError

    def outcome(self, run: Run) -> dict[str, Any]:
        """What is printed once it has been played."""
        return dict(run.report)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["resume"] and options["seed"] is not None:
            raise CommandError("A run goes on with the deals that it has. Drop --seed.")
        try:
            with self.open(options) as runner:
                self._run(runner, options)
        except (ProfileError, actions.RunRefusedError, ForkRefusedError) as error:
            raise CommandError(error) from None
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, each['loc']))}: {mistakes.describe(each)}"
                for each in error.errors()
            )
            raise CommandError("\n".join(faults)) from None

    def _run(self, runner: Runner, options: dict[str, Any]) -> None:
        run, stop = runner.run, runner.context.stop
        self.say(f"Run {run.pk}. If it stops early: arena {run.kind} --resume {run.pk}")
        self.say(publishing.where_to_see(run))
        for interruption in (signal.SIGINT, signal.SIGTERM):
            signal.signal(interruption, lambda *_: stop.set())
        self._play(runner)
        log = logs.write_log(run, Path.cwd(), manifests.of_run(run))
        self.show(formats.about(run) | {"log": str(log)} | self.outcome(run), options)
        self.say(f"Spent: {printing.usd(run.cost)}. Log: {log}")
        self.say(f"Tables and figures: arena report {run.pk}")
        fail_if_incomplete(run, INTERRUPTED if stop.is_set() else 1)

    def show(self, report: dict[str, Any], options: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(report) if options["json"] else printing.report_text(report))

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def open(self, options: dict[str, Any]) -> AbstractContextManager[Runner]:
        overrides = actions.Overrides(
            options["budget_usd"], options["seed"], options["max_turn_usd"]
        )
        if options["resume"]:
            prepare()
            self.say("It goes on with the settings and templates that it began with.")
            return actions.resumed_run(self.kind, options["resume"], overrides)
        plan = self.plan(options)
        profile = overrides.applied_to(plan.profile.model_dump(mode="json"))
        prepare()
        return actions.new_run(
            replace(plan, profile=profile), partial(self.confirm, options["yes"])
        )

    def confirm(self, already_agreed: bool, runner: Runner) -> bool:
        fixtures = runner.to_play()
        most = "At most " if runner.context.profile.precision else ""
        self.say(f"{most}{len(fixtures)} matches. Estimated cost: {_estimate(runner, fixtures)}")
        return self.agrees(already_agreed)

    def agrees(self, already_agreed: bool) -> bool:
        if already_agreed or not sys.stdin.isatty():
            return True
        self.say("Go on? [y/N]")
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def _play(self, runner: Runner) -> None:
        done, to_play = runner.run.played().count(), runner.to_play()
        quiet = not sys.stderr.isatty()
        to_revise = [
            each.player.pk for each in runner.context.contestants.values() if each.endpoint
        ]
        with tqdm(
            total=done + len(to_play), initial=done, unit="match", mininterval=10 if quiet else 0.2
        ) as bar:

            def progress(finished: int, spent: float) -> None:
                bar.set_postfix_str(printing.usd(spent), refresh=False)
                bar.update(finished - bar.n)
                answered = [runner.context.budget.answered[player] for player in to_revise]
                if answered and min(answered) >= spending.CALLS_TO_REVISE:
                    to_revise.clear()
                    revised = (
                        f"Revised estimate, from the first calls: {_estimate(runner, to_play)}"
                    )
                    bar.write(revised, file=sys.stderr)

            runner.play(progress)


def fail_if_incomplete(run: Run, returncode: int = 1) -> None:
    """End a command that has shown a run's results with a failure, unless the run has finished."""
    if run.status != RunStatus.FINISHED:
        go_on = "It is still being played."
        if not run.is_live:
            go_on = f"To go on: arena {run.kind} --resume {run.pk}"
        raise CommandError(f"Run {run.pk} is incomplete. {go_on}", returncode=returncode)


def _estimate(runner: Runner, fixtures: list[Fixture]) -> str:
    profile = runner.context.profile
    costs = spending.estimate(fixtures, runner.context.contestants, profile)
    each = ", ".join(f"{name} {printing.usd(cost)}" for name, cost in sorted(costs.items()))
    cap = "none" if profile.budget_usd is None else printing.usd(profile.budget_usd)
    return f"{each or 'nothing'}. Cap: {cap}."


@cache
def prepare() -> None:
    referees.warm_up_in_background()
    database = settings.DATABASES["default"]["OPTIONS"]
    if "init_command" in database:  # Still safe against a crash. Only a power cut can lose a turn.
        database["init_command"] += "; PRAGMA synchronous=NORMAL"
    prepare_database()
