"""Driving a run: many fixtures at once, until they or the money run out, or it is stopped."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from django.db import connection
from django.utils import timezone

from agents.hosting.turns import OverBudgetError
from agents.models import Call
from arena_games.referee.children import RefereeUnavailableError
from arena_lib.resources import ShortageError
from matches.actions import ending
from matches.actions.starting import Prelude
from matches.models import Status
from tournaments.analysis import reports, units, verdicts
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, Run, RunKind, RunStatus
from tournaments.pages import publishing
from tournaments.runner import adaptive, playing, schedules
from tournaments.runner.contestants import Contestant, spent_by
from tournaments.runner.journal import Journal, JournalClosedError
from tournaments.runner.spending import RunBudget

logger = logging.getLogger(__name__)

PASSES = 2
"""A match that gets no result is tried this often before it is reported."""
MOST_AT_ONCE = 256
SEEN_SECONDS = 2
GRACE_SECONDS = 3
"""After Ctrl-C, replies that are already paid for have this long to arrive."""


class Runner:
    def __init__(
        self,
        run: Run,
        profile: Profile,
        contestants: Mapping[str, Contestant],
        prelude: Prelude | None = None,
    ) -> None:
        self.run = run
        budget = RunBudget(profile.budget_usd, spent_by(run))
        self.context = playing.RunContext(
            profile, contestants, Journal(run), budget, threading.Event(), prelude
        )
        self.notes: list[str] = []
        """For the report's problems, from whoever planned the run."""
        self._problems: dict[str, str] = {}
        self._given_up: set[str] = set()
        self._next_report = 0.0
        self._stopped_early = False

    def play(self, progress: Callable[[int, float], None]) -> None:
        """`progress` is told the matches finished and the money spent, five times a second."""
        run, profile = self.run, self.context.profile
        with self.context.journal.entry() as entry:
            entry.add("start", matches=run.fixtures.count(), variants=profile.names)
            Run.objects.filter(pk=run.pk).update(status=RunStatus.RUNNING, seen_at=timezone.now())
        for fixtures in adaptive.rounds(run, profile) if profile.precision else self._batches():
            for _ in range(PASSES):
                self._play_all(self._unfinished(fixtures), progress)
            is_halted = self.context.stop.is_set() or self._given_up or "run" in self._problems
            if self._unfinished(fixtures) and (is_halted or not profile.precision):
                break
        self._finish(self._stopped_early)

    def to_play(self) -> list[Fixture]:
        """For an adaptive suite, the most that it may come to, whatever the opponents will be."""
        run, profile = self.run, self.context.profile
        if not profile.precision:
            return list(run.unplayed())
        return [*run.unplayed(), *schedules.suite(profile)[run.fixtures.count() :]]

    def close(self) -> None:
        for contestant in self.context.contestants.values():
            if contestant.processes:
                contestant.processes.close()

    def _batches(self) -> Iterator[list[Fixture]]:
        """Everything at once, or a round at a time if the run may stop early."""
        run, profile = self.run, self.context.profile
        sequential = profile.early_stopping and run.kind == RunKind.RANK
        for _, batch in groupby(run.fixtures.all(), lambda fixture: sequential and fixture.round):
            yield (fixtures := list(batch))
            played = fixtures[0].round
            if sequential and played < profile.rounds and self._settled(played):
                self._stopped_early = True
                return

    def _unfinished(self, fixtures: Sequence[Fixture]) -> list[Fixture]:
        played = set(self.run.played().values_list("pk", flat=True))
        return [fixture for fixture in fixtures if fixture.pk not in played]

    def _settled(self, last_round: int) -> bool:
        """On the rounds up to this one, so that a resumed run stops where it would have."""
        whole = units.whole_units(self.run).items()
        so_far = {unit: played for unit, played in whole if played[0][0].round <= last_round}
        return verdicts.settled(units.duels(units.distinct(so_far)), self.context.profile.names)

    def _play_all(
        self, fixtures: Sequence[Fixture], progress: Callable[[int, float], None]
    ) -> None:
        waiting: queue.SimpleQueue[Fixture] = queue.SimpleQueue()
        for fixture in fixtures:
            waiting.put(fixture)
        at_once = (
            MOST_AT_ONCE if self.run.kind == RunKind.RACE else self.context.profile.concurrency
        )
        threads = [
            threading.Thread(target=self._work, args=[waiting], daemon=True)
            for _ in fixtures[:at_once]
        ]
        for thread in threads:
            thread.start()
        leave_at, seen_at = None, 0.0
        while threads := [thread for thread in threads if thread.is_alive()]:
            threads[0].join(0.2)
            progress(self.run.played().count(), self.context.budget.spent)
            if self.context.stop.is_set():
                leave_at = leave_at or time.monotonic() + GRACE_SECONDS
                if time.monotonic() > leave_at:
                    return
            if time.monotonic() > seen_at + SEEN_SECONDS:
                seen_at = time.monotonic()
                self._show_life()

    def _work(self, waiting: queue.SimpleQueue[Fixture]) -> None:
        try:
            while not self.context.stop.is_set():
                fixture = waiting.get_nowait()
                if self._given_up.isdisjoint(
                    self.context.profile.needed_by(fixture.game, fixture.lineup)
                ):
                    self._play_one(fixture)
        except (queue.Empty, JournalClosedError):
            pass
        except Exception as error:
            logger.exception("A match of %s failed.", self.run)
            self._problems["run"] = f"A match failed: {error!r}"
        finally:
            connection.close()

    def _play_one(self, fixture: Fixture) -> None:
        try:
            playing.play(fixture, self.context)
        except playing.ProviderError as error:
            broke = isinstance(error.cause, OverBudgetError)
            problem = "The budget cannot cover another call." if broke else str(error)
            self._problems["budget" if broke else f"variant {error.contestant}"] = problem
            # Each failure took a whole clock. After two for every thread, the endpoint is down.
            failures = self.context.health.note_failure(error.contestant)
            if not error.cause.retryable or failures >= PASSES * self.context.profile.concurrency:
                self._given_up.add(error.contestant)
            self._note_failure(fixture, error.contestant, problem, over_budget=broke)
        except playing.GameFailedError:
            self._problems[f"game {fixture.game}"] = (
                f"{fixture.game} or its bot failed, as in match {fixture.match_id}."
            )
            self._note_failure(fixture, "", ending.GAME_FAILED)
        except RefereeUnavailableError as error:
            self._problems["referees"] = str(error)
            self._note_failure(fixture, "", str(error))
        except ShortageError as error:
            self._problems["machine"] = str(error)
            self._note_failure(fixture, "", str(error))

    def _note_failure(self, fixture: Fixture, name: str, problem: str, **facts: bool) -> None:
        with self.context.journal.entry() as entry:
            entry.add("failure", name, match_id=fixture.match_id, error=problem, **facts)

    def _show_life(self) -> None:
        changes: dict[str, object] = {"seen_at": timezone.now(), "cost": self._cost()}
        if (started := time.monotonic()) > self._next_report:
            changes["report"] = reports.report(self.run, self.context.profile, live=True)
            self._next_report = started + 30 * (time.monotonic() - started)
        Run.objects.filter(pk=self.run.pk).update(**changes)

    def _cost(self) -> float | None:
        endpoints = [each.endpoint for each in self.context.contestants.values() if each.endpoint]
        unpriced = [endpoint.player for endpoint in endpoints if not endpoint.settings.prices]
        unknown = Call.objects.filter(player__in=unpriced, cost=None, error="").exists()
        for agent in (each.player for each in self.context.contestants.values() if each.processes):
            unknown |= agent.calls.exists() and not agent.calls.exclude(cost=None).exists()
        return None if unknown else self.context.budget.spent

    def _finish(self, stopped_early: bool) -> None:
        run = self.run
        with self.context.journal.entry(last=True) as entry:
            run.refresh_from_db(fields=["published"])
            complete = stopped_early or not run.unplayed().exists()
            problems = [] if complete else sorted(self._problems.values())
            if void := run.fixtures.filter(match__status=Status.VOID).count():
                problems.append(f"{void} matches are void, because their game failed.")
            problems += self.notes
            problems += reports.provider_troubles(run, self.context.profile)
            found = reports.report(run, self.context.profile, stopped_early=stopped_early)
            run.report = found | {"stopped_early": stopped_early, "problems": problems}
            run.status = RunStatus.FINISHED if complete else RunStatus.INCOMPLETE
            run.cost, run.seen_at = self._cost(), timezone.now()
            run.save()
            entry.add("ratings", **found)
            entry.add("end", status=run.status, cost=run.cost)
        publishing.set_published(run, run.published)
