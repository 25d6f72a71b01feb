"""Advancing a run: starting its next fixtures, offering lost turns again, and closing it.

A run has no process of its own. Any worker may do this at any time, and as often as it likes.
"""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from arena_lib import leases
from arena_lib.slices import in_slices
from matches.actions import saving, starting
from matches.models import Status
from tournaments import publishing
from tournaments.analysis import reports
from tournaments.config.profiles import ProfileError
from tournaments.models import Fixture, Run, RunKind, RunStatus
from tournaments.playing import assessments, hosts, spending, trials, versions
from tournaments.playing.admission import Admission, note_begun
from tournaments.records import events
from tournaments.scheduling import growing, stopping

BUSY_REST, IDLE_REST = timedelta(seconds=0.5), timedelta(seconds=10)
"""The longest pause between two advances, while matches are going and while none is."""
REPORT_REST = 30
"""The pause after a live report, as a multiple of the time that it took."""
WAIT_FOR_A_REMOTE_MODEL = timedelta(days=1)
STARTED_AT_ONCE = 16

_rules_checked: set[int] = set()
_leases = leases.Leases[int](
    lambda until, held: Run.objects.filter(pk__in=held).update(leased_until=until)
)


def advance(run_id: int) -> None:
    """Do whatever is due in the run, unless another worker is doing so."""
    own, now = Run.objects.filter(pk=run_id, host=hosts.own(), due_at__isnull=False), timezone.now()
    free = own.filter(Q(leased_until=None) | Q(leased_until__lt=now))
    if not free.update(leased_until=now + leases.LEASE):
        return
    run, rest = Run.objects.select_related("owner").defer("report").get(pk=run_id), BUSY_REST
    try:
        with _leases.holding(run_id):
            rest = BUSY_REST if _step(run) else IDLE_REST
    finally:
        own.filter(due_at=run.due_at).update(due_at=timezone.now() + rest)
        Run.objects.filter(pk=run_id).update(leased_until=None)
    # A match that ended during this step asked for an advance, which found the run leased.
    if rest == BUSY_REST and _needs_another_step(run):
        hosts.ask_to_advance(run_id)
    _report_if_due(run)


def _needs_another_step(run: Run) -> bool:
    return run.due_at is not None and run.under_way().exclude(match__ended_at=None).exists()


def _step(run: Run) -> bool:
    """Advance the run once, and return whether it has matches going afterwards."""
    if run.owner and not run.owner.is_active:
        halt(run, "Its owner's account was stopped.")
    if run.status == RunStatus.RUNNING:
        try:
            _check_rules_once(run)
            trials.try_models(run)
        except (ProfileError, trials.TrialFailedError) as error:
            halt(run, str(error))
    events.catch_up(run)
    admission = Admission(run)
    _offer_lost_turns(admission.going)
    if run.status != RunStatus.RUNNING:
        if not admission.busy:
            close(run)
        return True
    if not admission.busy and _is_settled(run, admission):
        close(run, stopped_early=True)
        return False
    chosen = admission.admit(lambda fixture: not admission.remote_players(fixture))
    _start_or_resume(run, admission, chosen)
    if assessments.offer(run) or admission.busy or chosen:
        return True
    if any(admission.waiting()):
        _give_up_on_absent_models(run)
        return run.status != RunStatus.RUNNING
    is_held_up = "run" in run.problems or any(each.given_up for each in admission.cast.values())
    if not is_held_up and _grow(run):
        return _step(run)
    close(run)
    return False


def _grow(run: Run) -> bool:
    """Schedule a growing suite's next round, and return whether there is one.

    A round that the spending cap cannot pay for ends the suite for good, since the suite's seed is
    then shown.
    """
    if fixtures := growing.next_round(run):
        with transaction.atomic():
            run.lock()
            if not run.fixtures.filter(round=fixtures[0].round).exists():
                run.schedule(fixtures)
    elif not run.unplayed().exists() and growing.count_next(run):
        run.setting |= {"out_of_money": True}
        run.save(update_fields=["setting"])
    return bool(fixtures)


def _check_rules_once(run: Run) -> None:
    """Check once in each process that the rules of the run's games have not changed.

    An upgrade may change them while the run goes on, but only by starting a new process.
    """
    if run.pk not in _rules_checked:
        versions.check_rules(run)
        _rules_checked.add(run.pk)


def _offer_lost_turns(going: list[Fixture]) -> None:
    now = timezone.now()
    for match in (fixture.begun_match for fixture in going):
        if match.task_due and match.task_due < now:
            with transaction.atomic():
                if saving.offer_again(match) and match.lease:
                    spending.give_up_calls(match.pk)


def _is_settled(run: Run, admission: Admission) -> bool:
    number = admission.open_round or 1
    has_begun = number == 1 or run.fixtures.filter(round=number).exclude(match=None).exists()
    return not has_begun and stopping.is_settled(run, number - 1)


def _start_or_resume(run: Run, admission: Admission, fixtures: list[Fixture]) -> None:
    """Offer the turns of the parked matches among these, and start matches for the others."""
    parked = [each for each in fixtures if each.match and not each.match.ended]
    for fixture in parked:
        spending.give_up_calls(fixture.begun_match.pk)
        saving.offer_again(fixture.begun_match)
    for new in in_slices([each for each in fixtures if each not in parked], STARTED_AT_ONCE):
        drafts = [admission.draft(fixture) for fixture in new]
        with transaction.atomic():
            run.lock()
            if run.status != RunStatus.RUNNING:
                return
            starting.begin_together(drafts)
            begun = (note_begun(each, draft.match) for each, draft in zip(new, drafts, strict=True))
            transaction.set_rollback(not all(begun))


def _give_up_on_absent_models(run: Run) -> None:
    if not run.events.filter(
        seq=events.last_number(run), ts__gt=timezone.now() - WAIT_FOR_A_REMOTE_MODEL
    ).exists():
        halt(run, "Its remote model did not come to the queue for a day.")


def halt(run: Run, problem: str = "") -> None:
    """Stop a run. The calls in flight are still played, and so are remote models' matches."""
    with transaction.atomic():
        run.lock()
        if run.status == RunStatus.RUNNING:
            run.status, run.due_at = RunStatus.INCOMPLETE, timezone.now()
            run.problems |= {"stop": problem} if problem else {}
            run.save(update_fields=["status", "due_at", "problems"])


def abandon(run_id: int, problem: str) -> None:
    """End a run that cannot be advanced as incomplete, with no report, as when its game is gone."""
    run = Run.objects.get(pk=run_id)
    with events.journal(run) as added:
        if run.due_at:
            run.status, run.due_at = RunStatus.INCOMPLETE, None
            run.report |= {"problems": [problem]}
            run.save(update_fields=["status", "due_at", "report"])
            added.add("end", status=run.status, cost=run.cost)


def close(run: Run, *, stopped_early: bool = False) -> None:
    """End the run and store its report, unless the run changed while the report was being made."""
    before, profile = (run.status, events.last_number(run)), run.terms
    is_lacking = run.unplayed().exists() or assessments.lacking(run).exists()
    is_complete = stopped_early or not (is_lacking or growing.count_next(run))
    problems = [*([] if is_complete else sorted(run.problems.values())), *_notes(run)]
    found = reports.report(run, profile, stopped_early=stopped_early)
    with events.journal(run) as added:
        if run.due_at is None or before != (run.status, events.last_number(run)):
            return
        run.report = found | {"stopped_early": stopped_early, "problems": problems}
        run.status = RunStatus.FINISHED if is_complete else RunStatus.INCOMPLETE
        run.cost, run.due_at = spending.cost_of(run), None
        run.save(update_fields=["report", "status", "cost", "due_at"])
        added.add("ratings", **found)
        added.add("end", status=run.status, cost=run.cost)
        publishing.set_published(run, run.published)


def _notes(run: Run) -> list[str]:
    notes = []
    if void := run.fixtures.filter(match__status=Status.VOID).count():
        notes.append(f"{void} matches are void, because their game failed.")
    if failed := run.fixtures.filter(assessment__failed=True).count():
        notes.append(f"An engine failed on {failed} matches. Those of solo games count as lost.")
    if run.kind == RunKind.LEAGUE:
        notes += [
            f"The rules of {game} have changed, so this league keeps its results there and "
            "plays it no more. A new league would play it under today's rules."
            for game in sorted(versions.games_with_new_rules(run))
        ]
    return notes + reports.provider_troubles(run, run.terms)


def _report_if_due(run: Run) -> None:
    """Update the run's live report if that is due. It may take seconds, so no lease is held."""
    now, started = timezone.now(), time.monotonic()
    live = Run.objects.filter(pk=run.pk, status=RunStatus.RUNNING)
    if run.status != RunStatus.RUNNING or (run.report_due and run.report_due > now):
        return
    if live.filter(report_due=run.report_due).update(report_due=now + 6 * leases.LEASE):
        report, cost = reports.report(run, run.terms, live=True), spending.cost_of(run)
        rest = timedelta(seconds=max(1, REPORT_REST * (time.monotonic() - started)))
        live.update(report=report, cost=cost, report_due=timezone.now() + rest)
