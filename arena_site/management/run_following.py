"""Starting a run from a command, with a worker of its own if need be, and showing its progress."""

import gc
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from tqdm import tqdm

from arena_lib import priority
from arena_site import celery
from tournaments import actions
from tournaments.analysis import estimates, printing
from tournaments.models import Fixture, Run
from tournaments.playing import advancing, contestants, hosts
from tournaments.records import events
from tournaments.scheduling import stopping

POLL_SECONDS = 0.1
GRACE_SECONDS = 3
"""After Ctrl-C, replies that are already paid for have this long to arrive."""
MORE_PLACES = 2
"""How many more of a run's turns may go on at once in a command than in a site's worker.

A command has no ladder to make way for, so its turns may use every referee for bots.
"""
_NEEDED_LATER = ("celery.app.amqp", "celery.worker.consumer", "celery.worker.strategy", "duckdb")


@contextmanager
def loading_libraries() -> Iterator[None]:
    """Import what the run and its log will need, while the block waits for models."""
    with ThreadPoolExecutor(1) as pool:
        for name in _NEEDED_LATER:
            pool.submit(import_module, name)
        yield


def play(run: Run) -> bool:
    """Start the run and wait until it has ended. Return whether Ctrl-C stopped it."""
    interrupted = threading.Event()
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, lambda *_: interrupted.set())
    was_given_away = _start(run)
    with _Progress(run) as progress:
        while not (run.is_at_rest or interrupted.wait(POLL_SECONDS)):
            run.refresh_from_db(fields=["status", "due_at", "host", "seen_at", "cost"])
            if run.host not in (hosts.SITE, hosts.own()):
                raise hosts.RunTakenError(run)
            if was_given_away and not run.host and not hosts.workers().exists():
                hosts.take_back(run)
                _embed_worker()
            progress.show()
    if interrupted.is_set():
        _stop(run)
    run.refresh_from_db()
    return interrupted.is_set()


def estimate(run: Run, fixtures: list[Fixture]) -> str:
    endpoint_of = contestants.endpoints_of(run)
    costs, cap = estimates.costs_of(fixtures, endpoint_of, run.terms), run.terms.budget_usd
    each = ", ".join(f"{name} {printing.usd(cost)}" for name, cost in sorted(costs.items()))
    return f"{each or 'nothing'}. Cap: {'none' if cap is None else printing.usd(cap)}."


def _start(run: Run) -> bool:
    """Start the run on the site, on `arena worker` processes, or in this process.

    Return whether it went to the workers, in which case this process could take it back.
    """
    if run.is_live or hosts.needs_the_site(run):
        actions.start(run)
        _say("The site plays it, and goes on if this terminal is closed. Ctrl-C stops it.")
        return False
    if is_for_workers := hosts.suits_the_workers(run):
        actions.start(run)
        _say("The workers play it, and go on if this terminal is closed. Ctrl-C stops it.")
    else:
        actions.start(run, hosts.own())
        _embed_worker()
    return is_for_workers


@cache
def _embed_worker() -> None:
    priority.add_places(MORE_PLACES)
    worker = celery.worker()
    gc.freeze()  # Otherwise every full collection scans all the imported modules.
    threading.Thread(target=worker.start, daemon=True).start()


def _stop(run: Run) -> None:
    actions.stop(run)
    leave_at = time.monotonic() + GRACE_SECONDS
    while run.due_at and time.monotonic() < leave_at:
        time.sleep(POLL_SECONDS)
        run.refresh_from_db(fields=["status", "due_at"])
    if run.due_at and run.host:
        hosts.park_matches(run)
        events.catch_up(run)
        advancing.close(run)


class _Progress(tqdm):  # type: ignore[type-arg]
    def __init__(self, run: Run) -> None:
        self._run, self._to_play, done = run, stopping.still_to_play(run), run.played().count()
        self._to_revise = [each for each in run.contestants.all() if each.settings.model]
        self._earlier_calls = run.calls.order_by("id").values_list("id", flat=True).last() or 0
        self._shown_at = 0.0
        seldom = 0.2 if sys.stderr.isatty() else 10
        total = done + len(self._to_play)
        super().__init__(total=total, initial=done, unit="match", mininterval=seldom)

    def show(self) -> None:
        if time.monotonic() < self._shown_at + 0.5 and not self._run.is_at_rest:
            return
        self._shown_at = time.monotonic()
        self.set_postfix_str(printing.usd(self._run.cost), refresh=False)
        self.update(self._run.played().count() - self.n)
        if self._to_revise and all(self._has_calls(each.player_id) for each in self._to_revise):
            self._to_revise.clear()
            revised = estimate(self._run, self._to_play)
            self.write(f"Revised estimate, from the first calls: {revised}", file=sys.stderr)

    def _has_calls(self, player: int) -> bool:
        own = self._run.calls.filter(player=player, pk__gt=self._earlier_calls, error="")
        answered = own.exclude(match_id=None).exclude(seconds=None)
        return answered[: estimates.CALLS_TO_REVISE].count() == estimates.CALLS_TO_REVISE


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
