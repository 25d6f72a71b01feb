"""The base of the commands that play a run: checks, confirmation, progress and output."""

import json
import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from pydantic import ValidationError

from arena_games.referee.pool import referees
from arena_lib.sqlite import idle
from arena_site.management import run_following
from arena_site.operations.preparation import prepare_database
from matches.matchmaking.forking import ForkRefusedError
from tournaments import actions, publishing
from tournaments.analysis import estimates, formats, printing, reports
from tournaments.config import profile_fixes
from tournaments.config.profiles import ProfileError
from tournaments.definitions import Definition, Overrides, RunRefusedError
from tournaments.models import Run, RunKind, RunStatus
from tournaments.playing import agent_processes, contestants, hosts, trials
from tournaments.records import logs, manifests
from tournaments.scheduling import stopping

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

    def definition(self, options: dict[str, Any]) -> Definition:
        raise NotImplementedError

    def outcome(self, run: Run) -> dict[str, Any]:
        """Return what is printed once the run has been played."""
        return dict(run.report)

    def run_from_argv(self, argv: list[str]) -> None:
        status = 0
        try:
            super().run_from_argv(argv)
        except SystemExit as ending:
            if not isinstance(ending.code, int):
                raise
            status = ending.code
        sys.stdout.flush()
        referees.close()
        connection.close()
        idle.close_all()
        os._exit(status)  # Python would wait for the worker's threads, and so for models' answers.

    def handle(self, *args: Any, **options: Any) -> None:
        if options["resume"] and options["seed"] is not None:
            raise CommandError("A run goes on with the deals that it has. Drop --seed.")
        try:
            with self.open(options) as run:
                self.say(f"Run {run.pk}. If it stops early: arena {run.kind} --resume {run.pk}")
                self.say(publishing.where_to_see(run))
                was_interrupted = run_following.play(run)
        except (ProfileError, RunRefusedError, ForkRefusedError, ValidationError) as error:
            raise CommandError("\n".join(profile_fixes.sentences(error))) from None
        finally:
            agent_processes.close()
        if not run.is_at_rest:  # The workers are still waiting for its last calls.
            reports.brought_up_to_date(run)
        log = logs.write_log(run, Path.cwd(), manifests.of_run(run))
        self.show(formats.about(run) | {"log": str(log)} | self.outcome(run), options)
        self.say(f"Spent: {printing.usd(run.cost)}. Log: {log}")
        self.say(f"Tables and figures: arena report {run.pk}")
        fail_if_incomplete(run, INTERRUPTED if was_interrupted else 1)

    def show(self, report: dict[str, Any], options: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(report) if options["json"] else printing.report_text(report))

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    @contextmanager
    def open(self, options: dict[str, Any]) -> Iterator[Run]:
        """Yield the run, which no other command can take meanwhile, once it is ready to start."""
        overrides = Overrides(options["budget_usd"], options["seed"], options["max_turn_usd"])
        if not options["resume"]:
            with self.new_run(overridden(self.definition(options), overrides), options) as run:
                yield run
            return
        prepare()
        run = self.find(options["resume"])
        self.say("It goes on with the settings and templates that it began with.")
        with hosts.holding(run):
            before = run.terms
            actions.set_profile(run, overrides.applied_to(run.profile))
            try:
                _check_environment(run)
            except BaseException:
                actions.set_profile(run, before)
                raise
            yield run

    @contextmanager
    def new_run(self, definition: Definition, options: dict[str, Any]) -> Iterator[Run]:
        """Create a run, get it approved, and yield it while no other command can take it.

        If a model or an agent fails its trial, or the user declines, the run is discarded.
        """
        prepare()
        run = actions.create(definition)
        with hosts.holding(run):
            try:
                self.approve(run, options)
            except BaseException:
                actions.discard(run)
                raise
            yield run

    def find(self, run_id: int) -> Run:
        if (run := Run.objects.filter(pk=run_id, kind=self.kind).first()) is None:
            raise RunRefusedError(f"This data folder has no {self.kind} run {run_id}.")
        return run

    def approve(self, run: Run, options: dict[str, Any]) -> None:
        """Try the models and agents, and ask before spending. A run of bots alone needs neither."""
        _check_environment(run)
        for note in run.setting.get("engine_notes", ()):
            self.say(note)
        with run_following.loading_libraries():
            trials.try_models(run)
        fixtures = stopping.still_to_play(run)
        playing = (run.terms.named(name) for name in trials.needed_for(run, fixtures) if name)
        if any(each.model or each.agent for each in playing):
            profile, cost = run.terms, run_following.estimate(run, fixtures)
            most = "At most " * bool(profile.precision)
            what = "positions" if profile.suite_kind == "positions" else "matches"
            if run.kind == RunKind.EVALUATE:
                what += f", about {round(estimates.calls_of(fixtures, profile)):,} calls"
            self.say(f"{most}{len(fixtures)} {what}. Estimated cost: {cost}")
            if not self.agrees(options["yes"]):
                raise RunRefusedError("Nothing was played.")

    def agrees(self, already_agreed: bool) -> bool:
        if already_agreed or not sys.stdin.isatty():
            return True
        self.say("Go on? [y/N]")
        return sys.stdin.readline().strip().lower() in ("y", "yes")


def overridden(definition: Definition, overrides: Overrides) -> Definition:
    """Return the definition with the flags applied. Chosen deals keep it off its suite's board."""
    profile = overrides.applied_to(definition.profile.model_dump(mode="json"))
    return replace(definition, profile=profile, suite=definition.suite * (overrides.seed is None))


def _check_environment(run: Run) -> None:
    for each in run.terms.cast:
        contestants.secrets_in_environment(each)
    agent_processes.load(run)


def fail_if_incomplete(run: Run, returncode: int = 1) -> None:
    """End a command that has shown a run's results with a failure, unless the run has finished."""
    if run.status != RunStatus.FINISHED:
        go_on = "It is still being played."
        if not run.is_live:
            go_on = f"To go on: arena {run.kind} --resume {run.pk}"
        raise CommandError(f"Run {run.pk} is incomplete. {go_on}", returncode=returncode)


@cache
def prepare() -> None:
    referees.warm_up_in_background()
    hosts.become_a_command()
    # Its own worker takes none of the site's tasks, since it may be ended at any moment.
    settings.CELERY_BROKER_URL = settings.ARENA_OWN_BROKER
    settings.CELERY_BROKER_TRANSPORT_OPTIONS = {}
    settings.CELERY_BROKER_USE_SSL = False
    database = settings.DATABASES["default"]["OPTIONS"]
    if "init_command" in database:  # Still safe against a crash. Only a power cut can lose a turn.
        database["init_command"] += "; PRAGMA synchronous=NORMAL"
    prepare_database()
