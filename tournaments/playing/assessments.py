"""Assessing each of an evaluation's matches once it has ended, on any worker."""

import logging

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from arena_games.referee import searchers
from arena_games.referee.pool import GameBrokenError
from arena_lib import broker, leases, priority
from matches.actions import saving
from matches.reviews import working
from tournaments.models import Fixture, Run, RunKind, RunStatus
from tournaments.playing import hosts

logger = logging.getLogger(__name__)

ASSESS = "tournaments.assess"

_leases = leases.Leases[int](
    lambda until, held: Fixture.objects.filter(pk__in=held).update(assessed_until=until)
)


def lacking(run: Run) -> QuerySet[Fixture]:
    waiting = run.played().filter(assessment__isnull=True)
    return waiting if run.kind == RunKind.EVALUATE else waiting.none()


def offer(run: Run) -> bool:
    """Ask workers for the assessments that the run lacks, and return whether there are any."""
    until = list(lacking(run).values_list("assessed_until", flat=True))
    held = sum(each is not None and each > timezone.now() for each in until)
    room = searchers.COUNT * (1 if run.host else max(1, hosts.workers().count()))
    for _ in range(min(len(until), room) - held):
        broker.send(ASSESS, run.pk)
    return bool(until)


def assess_waiting(run_id: int) -> None:
    """Assess the run's matches that nobody else is assessing, until there are none."""
    if (run := Run.objects.defer("report").filter(pk=run_id, host=hosts.own()).first()) is None:
        return
    while Run.objects.filter(pk=run_id, status=RunStatus.RUNNING).exists():
        now = timezone.now()
        free = lacking(run).filter(Q(assessed_until=None) | Q(assessed_until__lt=now))
        if (fixture := free.select_related("match").first()) is None:
            break
        is_still_free = {"assessment__isnull": True, "assessed_until": fixture.assessed_until}
        same = Fixture.objects.filter(pk=fixture.pk, **is_still_free)
        if same.update(assessed_until=now + leases.LEASE):
            with _leases.holding(fixture.pk):
                _assess(run, fixture)
    hosts.ask_to_advance(run_id)


def _assess(run: Run, fixture: Fixture) -> None:
    match, name, searching = fixture.begun_match, run.terms.names[0], searchers.for_runs_and_reviews
    own = [seat for seat, each in enumerate(fixture.lineup) if each == name]
    opponent = next((run.terms.named(e).bot for e in fixture.lineup if e and e != name), None)
    actions, setup = saving.history_of(match).actions_from(0), match.setup_today
    forfeited = match.seats.filter(number__in=own).exclude(left="").exists()
    forfeited = forfeited or match.moves.filter(seat__in=own, fatal=True).exists()
    try:
        with priority.waiting():
            if fixture.position is None:
                found = searching.assess_match(setup, actions, own, opponent or "", forfeited)
            else:
                found = searching.assess_position(setup, actions, len(fixture.position))
    except GameBrokenError as error:
        logger.warning("%s could not be assessed. %s", match, error)
        found = {"verdicts": [], "failed": True}
    verdicts = found.pop("verdicts")
    with transaction.atomic():
        if match.game in working.reviewable_games() and not found.get("failed"):
            working.store(match, verdicts)
        Fixture.objects.filter(pk=fixture.pk, match=match).update(assessment=found)
