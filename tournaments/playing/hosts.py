"""Whose workers play a run: the site's, or the one that a command embeds."""

import ipaddress
import socket
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from urllib.parse import urlsplit

from django.db.models import QuerySet
from django.utils import timezone

from arena_lib import broker, leases
from matches.actions import saving
from tournaments.definitions import RunRefusedError
from tournaments.models import Run, RunStatus, Worker

SITE = ""
WORKER_IS_GONE = timedelta(seconds=10)

_THIS_PROCESS = uuid.uuid4()
_own = [SITE]


class RunTakenError(RunRefusedError):
    def __init__(self, run: Run) -> None:
        super().__init__(f"Run {run.pk} is being played by another process.")


def own() -> str:
    """Return the `host` of the runs that this process plays."""
    return _own[0]


def become_a_command() -> None:
    _own[0] = _THIS_PROCESS.hex


def ask_to_advance(run_id: int) -> None:
    broker.send(saving.ADVANCE_RUN, run_id)


def note_worker() -> None:
    now = timezone.now()
    if not Worker.objects.filter(pk=_THIS_PROCESS).update(seen_at=now):
        Worker.objects.filter(seen_at__lt=now - timedelta(days=1)).delete()
        Worker.objects.create(pk=_THIS_PROCESS, machine=socket.gethostname(), seen_at=now)


def workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - WORKER_IS_GONE)


def needs_a_command(run: Run) -> bool:
    return any(each.needs_environment for each in run.terms.cast)


def needs_the_site(run: Run) -> bool:
    return any(each.remote for each in run.terms.cast)


def suits_the_workers(run: Run) -> bool:
    """Return whether `arena worker` processes are running that can play all of this run."""
    machines = set(workers().values_list("machine", flat=True))
    unstored = run.contestants.filter(model=None)
    is_local = any(_is_loopback(each.settings.url) for each in unstored)
    reaches_all = machines <= {socket.gethostname()} or not is_local
    return bool(machines) and reaches_all and not needs_a_command(run)


@contextmanager
def holding(run: Run) -> Iterator[None]:
    """Keep other commands off the run, or raise `RunTakenError`.

    A run that the site's workers are playing stays theirs, and one may be given to them meanwhile.
    """
    if run.host or not run.is_live:
        _take(run)
    held = Run.objects.filter(pk=run.pk, host=own())
    try:
        with leases.renewing(lambda _: held.update(seen_at=timezone.now())):
            yield
    finally:
        held.filter(due_at=None).update(host=SITE)


def take_back(run: Run) -> None:
    """Move a run from the site's workers to this command, after those workers have gone."""
    Run.objects.filter(pk=run.pk, host=SITE).update(host=own(), seen_at=timezone.now())


def park_matches(run: Run) -> None:
    """Park the matches of a run whose command has ended, so that nobody waits for their leases."""
    for fixture in run.under_way():
        saving.park(fixture.begun_match)


def _take(run: Run) -> None:
    seen_at = run.seen_at
    while run.host and not run.is_abandoned:  # Its command may have just been killed.
        time.sleep(0.2)
        run.refresh_from_db()
        if run.host and run.seen_at != seen_at:
            raise RunTakenError(run)
    unchanged = Run.objects.filter(pk=run.pk, host=run.host, status=run.status, seen_at=run.seen_at)
    stopped = {"status": RunStatus.INCOMPLETE, "due_at": None, "leased_until": None}
    if not unchanged.update(host=own(), seen_at=timezone.now(), **stopped if run.host else {}):
        raise RunTakenError(run)
    if run.host:
        park_matches(run)
    run.refresh_from_db()


def _is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return (address := ipaddress.ip_address(name)).is_loopback or address.is_unspecified
    return name == "localhost"
