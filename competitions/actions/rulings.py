"""What organisers decide. Each ruling goes on the public record with its reason."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from competitions.actions import phases, teams
from competitions.actions.locking import Precondition, locked, unconditional
from competitions.finals import disqualification
from competitions.models import (
    Appointment,
    Competition,
    Entry,
    PhaseState,
    RefusedError,
    Team,
    TeamState,
)
from competitions.standings import refreshing
from matches.actions import banning, ending
from matches.models import Left, Match, Status
from tournaments.models import Fixture
from tournaments.scheduling import deals

MAX_REASON_LENGTH = 2000
MAX_NOTICE_LENGTH = 10_000
ADMITTED = "It meets the rules."


def checked(text: str, what: str = "reason", most: int = MAX_REASON_LENGTH) -> str:
    if not (text := text.strip()):
        raise RefusedError(f"Give a {what}. It goes on the public record.")
    if len(text) > most:
        raise RefusedError(f"A {what} can have {most:,} characters.")
    if re.search("[\0\ud800-\udfff]", text):
        raise RefusedError(f"The {what} holds a null character, or bytes that are not text.")
    return text


@contextmanager
def _ruling(competition: Competition, precondition: Precondition) -> Iterator[None]:
    """Make a change under the competition's lock, and then refit the closed phases that need it."""
    with locked(competition, precondition):
        yield
    for phase in competition.phases.all():
        if phase.closed_at:
            refreshing.refresh(phase)


def _record(competition: Competition, by: str, what: str, reason: str) -> None:
    """Record a ruling that may move standings, even those of a closed phase."""
    competition.phases.update(revision=F("revision") + 1)
    competition.record(by, what, checked(reason))


def approve(
    team: Team, division: str, by: str, reason: str, precondition: Precondition = unconditional
) -> None:
    """Approve a team, move an approved one to another division, or reinstate a disqualified one."""
    competition = team.competition
    with _ruling(competition, precondition):
        teams.lock(team)
        division = teams.division_called(competition, division or team.division)
        where = f", in {division}" if division else ""
        if team.state == TeamState.APPROVED and division == team.division:
            raise RefusedError(f"{team} is approved already{where}.")
        Team.objects.filter(pk=team.pk).update(state=TeamState.APPROVED, division=division)
        if team.state == TeamState.APPROVED:
            _record(competition, by, f"Moved the team {team} to {division}.", reason)
        elif team.state == TeamState.DISQUALIFIED:
            _record(competition, by, f"Reinstated the team {team}{where}.", reason)
            phases.resume_after_reinstatement(competition, by, checked(reason))
        else:  # It has no results to move.
            competition.record(by, f"Approved the team {team}{where}.", checked(reason or ADMITTED))


def decline(team: Team, by: str, reason: str, precondition: Precondition = unconditional) -> None:
    with locked(team.competition, precondition):
        pending = Team.objects.filter(pk=team.pk, state=TeamState.PENDING)
        if not pending.update(state=TeamState.DECLINED):
            raise RefusedError(f"{team} is not awaiting approval.")
        team.competition.record(by, f"Declined the team {team}.", checked(reason))


def disqualify_team(
    team: Team, by: str, reason: str, precondition: Precondition = unconditional
) -> None:
    with _ruling(team.competition, precondition):
        teams.lock(team)
        if team.state != TeamState.APPROVED:
            raise RefusedError(f"{team} is {team.get_state_display()}.")
        Team.objects.filter(pk=team.pk).update(state=TeamState.DISQUALIFIED)
        disqualification.cancel_fixtures(team.entries.all())
        _record(team.competition, by, f"Disqualified the team {team}.", reason)
    _remove_from_play(team.entries.all())


def disqualify_entry(
    entry: Entry, by: str, reason: str, precondition: Precondition = unconditional
) -> None:
    competition, own = entry.team.competition, Entry.objects.filter(pk=entry.pk)
    with _ruling(competition, precondition):
        if not own.filter(disqualified=False).update(disqualified=True):
            raise RefusedError(f"{entry} is disqualified already.")
        disqualification.cancel_fixtures(own)
        _record(competition, by, f"Disqualified {entry} of {entry.team}.", reason)
    _remove_from_play(own)


def reinstate_entry(
    entry: Entry, by: str, reason: str, precondition: Precondition = unconditional
) -> None:
    competition = entry.team.competition
    with _ruling(competition, precondition):
        if not Entry.objects.filter(pk=entry.pk, disqualified=True).update(disqualified=False):
            raise RefusedError(f"{entry} is not disqualified.")
        _record(competition, by, f"Reinstated {entry} of {entry.team}.", reason)
        phases.resume_after_reinstatement(competition, by, checked(reason))


def _remove_from_play(entries: QuerySet[Entry]) -> None:
    running = entries.filter(team__competition__released_at=None).select_related("player")
    banning.remove_from_play([entry.player for entry in running], "disqualified")


def void(
    competition: Competition,
    match_id: int,
    by: str,
    reason: str,
    precondition: Precondition = unconditional,
) -> None:
    """Void one of the competition's matches. A final that is still open plays it again."""
    with _ruling(competition, precondition):
        ladders = competition.phases.values("ladder")
        match = Match.objects.filter(pk=match_id, ladder__in=ladders).first()
        if match is None:
            raise RefusedError(f"Match {match_id} is not one of this competition's.")
        if match.status == Status.VOID:
            raise RefusedError(f"Match {match_id} is void already.")
        _record(competition, by, f"Voided match {match_id}.", reason)
        _annul(match)
        Fixture.objects.filter(match=match).update(replays=0)
        Appointment.objects.filter(fixture__match=match).update(missed=[])


def _annul(match: Match) -> None:
    ending.annul(match.pk, reason="An organiser voided this match.")
    match.seats.filter(left=Left.NO_SHOW).update(left="")  # Or it would count as a missed call.


def reschedule(
    appointment: Appointment,
    due_at: datetime,
    by: str,
    reason: str,
    precondition: Precondition = unconditional,
) -> None:
    """Give a fixture a new deadline and two new calls. A forfeit of it is undone."""
    if due_at <= timezone.now():
        raise RefusedError("That time has passed.")
    competition = appointment.phase.competition
    with _ruling(competition, precondition):
        appointment.refresh_from_db()
        phase, fixture = appointment.phase, appointment.fixture
        if phase.state != PhaseState.OPEN:
            raise RefusedError(f"{phase} is not open.")
        if appointment.cancelled == disqualification.RULED_OUT:
            raise RefusedError("One of its entries is disqualified.")
        what = f"Rescheduled fixture {appointment.pk} for {due_at:%Y-%m-%d %H:%M} UTC."
        _record(competition, by, what, reason)
        if (match := fixture.match) and match.status != Status.VOID:
            if not match.seats.filter(left=Left.NO_SHOW).exists():
                raise RefusedError(f"It is match {match.pk}. Void that to have it played again.")
            _annul(match)
        if fixture.match and not phase.plan.mirrors(fixture.game):
            fixture.seed = deals.another_seed(fixture)  # Its teams can read the old one.
        fixture.match, fixture.replays = None, 0
        fixture.save()
        appointment.due_at, appointment.missed, appointment.cancelled = due_at, [], ""
        appointment.save()


@transaction.atomic
def replace_key(team: Team, key: str, by: str, reason: str) -> None:
    team.competition.record(by, f"Replaced the key of the team {team}.", checked(reason))
    teams.replace_key(team, key)


def post_notice(
    competition: Competition, text: str, by: str, precondition: Precondition = unconditional
) -> None:
    with locked(competition, precondition):
        text = checked(text, "notice", MAX_NOTICE_LENGTH)
        competition.acts.create(by=by, what=text, is_notice=True)
