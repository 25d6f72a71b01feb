"""What organisers decide. Each ruling goes on the public record with its reason."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from competitions.actions import teams
from competitions.matchmaking.starting import lock_if_open
from competitions.models import Competition, Entry, Fixture, RefusedError, Team, TeamState
from competitions.standings import refreshing
from matches.actions import banning, ending
from matches.models import Left, Match, Status

MAX_REASON_LENGTH = 2000
MAX_NOTICE_LENGTH = 10_000
ADMITTED = "It meets the rules."
RULED_OUT = "An entry was disqualified."


def checked(text: str, what: str = "reason", most: int = MAX_REASON_LENGTH) -> str:
    if not (text := text.strip()):
        raise RefusedError(f"Give a {what}. It goes on the public record.")
    if len(text) > most:
        raise RefusedError(f"A {what} can have {most:,} characters.")
    if re.search("[\0\ud800-\udfff]", text):
        raise RefusedError(f"The {what} holds a null character, or bytes that are not text.")
    return text


@contextmanager
def _ruling(competition: Competition, by: str, what: str, reason: str) -> Iterator[None]:
    """Make a change that may move standings, even those of a closed phase."""
    reason = checked(reason)
    with transaction.atomic():
        competition.phases.update(revision=F("revision") + 1)  # This also holds off pairing.
        yield
        competition.record(by, what, reason)
    for phase in competition.phases.all():
        if phase.closed_at:
            refreshing.refresh(phase)


def approve(team: Team, division: str, by: str, reason: str) -> None:
    """This also moves an approved team to another division, and reinstates a disqualified one."""
    competition = team.competition
    division = teams.division_called(competition, division or team.division)
    where = f", in {division}" if division else ""
    if team.state == TeamState.APPROVED and division == team.division:
        raise RefusedError(f"{team} is approved already{where}.")
    approved = Team.objects.filter(pk=team.pk)
    if team.state in (TeamState.PENDING, TeamState.DECLINED):  # It has no results to move.
        with transaction.atomic():
            approved.update(state=TeamState.APPROVED, division=division)
            competition.record(by, f"Approved the team {team}{where}.", checked(reason or ADMITTED))
        return
    moved = team.state == TeamState.APPROVED
    what = (
        f"Moved the team {team} to {division}." if moved else f"Reinstated the team {team}{where}."
    )
    with _ruling(competition, by, what, reason):
        approved.update(state=TeamState.APPROVED, division=division)
        _restore_fixtures(team.entries.all())


@transaction.atomic
def decline(team: Team, by: str, reason: str) -> None:
    pending = Team.objects.filter(pk=team.pk, state=TeamState.PENDING)
    if not pending.update(state=TeamState.DECLINED):
        raise RefusedError(f"{team} is not awaiting approval.")
    team.competition.record(by, f"Declined the team {team}.", checked(reason))


def disqualify_team(team: Team, by: str, reason: str) -> None:
    if team.state != TeamState.APPROVED:
        raise RefusedError(f"{team} is {team.get_state_display()}.")
    with _ruling(team.competition, by, f"Disqualified the team {team}.", reason):
        Team.objects.filter(pk=team.pk).update(state=TeamState.DISQUALIFIED)
        _cancel_fixtures(team.entries.all())
    _remove_from_play(team.entries.all())


def disqualify_entry(entry: Entry, by: str, reason: str) -> None:
    if entry.disqualified:
        raise RefusedError(f"{entry} is disqualified already.")
    own = Entry.objects.filter(pk=entry.pk)
    with _ruling(entry.team.competition, by, f"Disqualified {entry} of {entry.team}.", reason):
        own.update(disqualified=True)
        _cancel_fixtures(own)
    _remove_from_play(own)


def reinstate_entry(entry: Entry, by: str, reason: str) -> None:
    if not entry.disqualified:
        raise RefusedError(f"{entry} is not disqualified.")
    own = Entry.objects.filter(pk=entry.pk)
    with _ruling(entry.team.competition, by, f"Reinstated {entry} of {entry.team}.", reason):
        own.update(disqualified=False)
        _restore_fixtures(own)


def _cancel_fixtures(entries: QuerySet[Entry]) -> None:
    """Those in progress too, so that one that goes void is not played again."""
    Fixture.objects.unfinished().filter(entries__in=entries).update(cancelled=RULED_OUT)


def _restore_fixtures(entries: QuerySet[Entry]) -> None:
    cancelled = Fixture.objects.filter(entries__in=entries, cancelled=RULED_OUT).distinct()
    for fixture in cancelled.filter(phase__closed_at=None).select_related("phase"):
        if not any(entry.is_ruled_out for entry in fixture.entries.select_related("team")):
            fixture.due_at = max(fixture.due_at, timezone.now() + fixture.phase.window)
            fixture.cancelled = ""
            fixture.save(update_fields=["due_at", "cancelled"])


def _remove_from_play(entries: QuerySet[Entry]) -> None:
    running = entries.filter(team__competition__released_at=None).select_related("player")
    banning.remove_from_play([entry.player for entry in running], "disqualified")


def void(competition: Competition, match_id: int, by: str, reason: str) -> None:
    """In a final that is still open, the match is played again."""
    ladders = competition.phases.values("ladder")
    match = Match.objects.filter(pk=match_id, ladder__in=ladders).first()
    if match is None:
        raise RefusedError(f"Match {match_id} is not one of this competition's.")
    if match.status == Status.VOID:
        raise RefusedError(f"Match {match_id} is void already.")
    with _ruling(competition, by, f"Voided match {match_id}.", reason):
        _annul(match)
        Fixture.objects.filter(match=match).update(missed=[], replays=0)


def _annul(match: Match) -> None:
    ending.annul(match.pk, reason="An organiser voided this match.")
    match.seats.filter(left=Left.NO_SHOW).update(left="")  # Or it would count as a missed call.


def reschedule(fixture: Fixture, due_at: datetime, by: str, reason: str) -> None:
    """Give a fixture a new deadline and two new calls. A forfeit of it is undone."""
    if due_at <= timezone.now():
        raise RefusedError("That time has passed.")
    what = f"Rescheduled fixture {fixture.pk} for {due_at:%Y-%m-%d %H:%M} UTC."
    with _ruling(fixture.phase.competition, by, what, reason):
        if not lock_if_open(fixture.phase):
            raise RefusedError(f"{fixture.phase} is not open.")
        fixture.refresh_from_db()
        if fixture.cancelled == RULED_OUT:
            raise RefusedError("One of its entries is disqualified.")
        if (match := fixture.match) and match.status != Status.VOID:
            if not match.seats.filter(left=Left.NO_SHOW).exists():
                raise RefusedError(f"It is match {match.pk}. Void that to have it played again.")
            _annul(match)
        fixture.match, fixture.missed, fixture.replays, fixture.cancelled = None, [], 0, ""
        fixture.due_at = due_at
        fixture.save()


@transaction.atomic
def replace_key(team: Team, by: str, reason: str) -> str:
    team.competition.record(by, f"Replaced the key of the team {team}.", checked(reason))
    return teams.replace_key(team)


def post_notice(competition: Competition, text: str, by: str) -> None:
    text = checked(text, "notice", MAX_NOTICE_LENGTH)
    competition.acts.create(by=by, what=text, is_notice=True)
