"""Opening and closing phases, by the clock or at an organiser's word.

Each step is a change of state under the phase's lock, so any process may take the next one, and a
crash between two steps loses nothing.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from agents.models import Endpoint
from competitions.actions.locking import Precondition, locked, unconditional
from competitions.finals import disqualification, drawing_up
from competitions.finals.deadlines import THE_SITE
from competitions.matchmaking.starting import lock_if_open
from competitions.models import Appointment, Competition, Entry, Phase, PhaseState, RefusedError
from competitions.standings import refreshing
from leaderboard.models import Ladder
from matches.actions import ending
from matches.models import Match, Status, Visibility
from tournaments import actions as runs
from tournaments.definitions import RunRefusedError

CLOSED_ON_IT = "The phase closed while this match was in progress."
DROPPED = "The phase closed."
_BATCH = 500


def keep_up(competition: Competition) -> None:
    catch_up(competition)
    refreshing.refresh(competition.current_phase())


def catch_up(competition: Competition) -> None:
    """Open and close every phase that is due to open or close."""
    if competition.released_at:
        return
    phases, now = list(competition.phases.all()), timezone.now()
    for last, phase, following in zip([None, *phases], phases, [*phases[1:], None], strict=False):
        if phase.is_due(now):
            _open(phase, last)
        if phase.state == PhaseState.OPEN:
            _close_if_due(phase, following, now)
        if phase.state == PhaseState.CLOSING:
            finish_closing(phase)
        if phase.state != PhaseState.CLOSED:
            return


def advance(
    competition: Competition, by: str, reason: str, precondition: Precondition = unconditional
) -> None:
    """Close the phase that is open, and open the next as soon as its last matches have ended."""
    precondition()  # Checked first, because its refusal says more than the next check's.
    _check_that_a_final_could_open(competition)
    with locked(competition, precondition):
        current, following = competition.current_phase(), competition.next_phase()
        if competition.released_at or not (following or current.state == PhaseState.OPEN):
            raise RefusedError(f"{competition} has no phase left to open or close.")
        stop(current, by, reason)
        if following:
            Phase.objects.filter(pk=following.pk).update(called=True, obstacle="")
            competition.record(by, f"Called for {following} to open.", reason)
    catch_up(competition)
    if following and (obstacle := Phase.objects.get(pk=following.pk).obstacle):
        raise RefusedError(obstacle)


def _check_that_a_final_could_open(competition: Competition) -> None:
    """Refuse to close a phase if the final after it would have no match.

    This may fit the standings in another process, so call it outside any transaction.
    """
    current, following = competition.current_phase(), competition.next_phase()
    if following and following.plan.is_final and current.state == PhaseState.OPEN:
        refreshing.refresh(current)
        try:
            drawing_up.check_playable(following, current)
        except RefusedError as error:
            raise RefusedError(
                f"{current} stays open, since {following} could not. {error}"
            ) from None


def _update_if_in_state(phase: Phase, before: PhaseState, **fields: object) -> bool:
    """Update a phase if it is still in the state `before`, and return whether it was.

    Either way, those fields and the state are then reloaded from the database.
    """
    changed = Phase.objects.filter(pk=phase.pk, state=before).update(**fields)
    phase.refresh_from_db(fields=[*fields, "state"])
    return bool(changed)


def _open(phase: Phase, last: Phase | None) -> None:
    competition = phase.competition
    try:
        draw = drawing_up.draw_up(phase, last) if last and phase.plan.is_final else None
    except (RefusedError, RunRefusedError) as error:
        with transaction.atomic():
            if _update_if_in_state(phase, PhaseState.PENDING, obstacle=str(error), called=False):
                competition.record(THE_SITE, f"Could not open {phase}.", str(error))
        return
    with transaction.atomic():
        now, newest = timezone.now(), Match.objects.aggregate(id=Max("id"))["id"] or 0
        opened = {"state": PhaseState.OPEN, "opened_at": now, "after_match": newest}
        if not _update_if_in_state(phase, PhaseState.PENDING, **opened):
            return
        competition.record(THE_SITE, "\n".join([f"Opened {phase}.", *(draw.notes if draw else [])]))
        if draw:
            _store(phase, draw, now)
        freeze(competition)


def _store(phase: Phase, draw: drawing_up.Draw, now: datetime) -> None:
    runs.store(definition := draw.definition(phase), runs.fixtures_of(definition))
    phase.window = timedelta(minutes=phase.plan.window_minutes)
    if closes := phase.plan.closes:  # The last round's second call must come before the close.
        rounds = max(each.fixture.round for each in draw.appointments)
        phase.window = min(phase.window, max(closes - now, timedelta()) / (rounds + 2))
    phase.checked_at, phase.seeding = now, draw.seeding
    phase.save(update_fields=["window", "checked_at", "seeding"])
    for each in draw.appointments:
        each.due_at = now + phase.window * each.fixture.round
    Appointment.objects.bulk_create(draw.appointments, _BATCH)
    link = Appointment.entries.through
    links = [
        link(appointment_id=each.pk, entry_id=draw.entries[player].pk)
        for each in draw.appointments
        for player in each.fixture.lineup
        if player in draw.entries
    ]
    link.objects.bulk_create(links, _BATCH)


def _close_if_due(phase: Phase, following: Phase | None, now: datetime) -> None:
    if phase.plan.closes and phase.plan.closes <= now:
        stop(phase, THE_SITE, "Its closing time came.", phase.plan.closes)
    elif following and following.is_due(now):
        stop(phase, THE_SITE, f"It is time for {following}.")
    elif phase.plan.is_final and _has_been_played(phase):
        with transaction.atomic():
            if lock_if_open(phase) and _has_been_played(phase):  # A ruling may have come between.
                stop(phase, THE_SITE, "Its schedule has been played.")


def _has_been_played(final: Phase) -> bool:
    """Return whether a final may close by itself. A halted one waits for the organisers."""
    return not (final.appointments.unfinished().exists() or disqualification.halted_groups(final))


@transaction.atomic
def stop(phase: Phase, by: str, reason: str, at: datetime | None = None) -> None:
    """Begin closing an open phase, so that it starts no more matches, and record that."""
    closing = {"state": PhaseState.CLOSING, "closed_at": at or timezone.now()}
    if not _update_if_in_state(phase, PhaseState.OPEN, **closing):
        return
    news = [f"Closed {phase}."]
    if live := phase.matches().open().count():
        fate = "are void" if phase.plan.in_progress == "void" else "are played out, and count"
        news.append(f"Matches in progress ({live}) {fate}.")
    if dropped := phase.appointments.unplayed().update(cancelled=DROPPED):
        news.append(f"Scheduled matches that had not begun ({dropped}) are not played.")
    for group in disqualification.halted_groups(phase):
        if entry := group.unopposed:
            news.append(f"{group}: {entry} ({entry.team}) is unopposed, and takes first place.")
    phase.competition.record(by, " ".join(news), reason)
    freeze(phase.competition)


def finish_closing(phase: Phase) -> None:
    """Close a phase once no match is in progress, fix its standings and publish what may be."""
    if phase.plan.in_progress == "void":
        late = phase.matches().filter(Q(ended_at=None) | Q(ended_at__gt=phase.closed_at))
        if ids := list(late.exclude(status=Status.VOID).values_list("pk", flat=True)):
            ending.annul(*ids, reason=CLOSED_ON_IT)
    if phase.matches().open().exists():
        return
    with transaction.atomic():
        if _update_if_in_state(phase, PhaseState.CLOSING, state=PhaseState.CLOSED):
            phase.appointments.unfinished().update(cancelled=DROPPED)
            publish_if_due(phase)
            freeze(phase.competition)
    refreshing.refresh(phase)


def resume_after_reinstatement(competition: Competition, by: str, reason: str) -> None:
    """Give reinstated finalists their matches back, and reopen the final if it has closed.

    The caller holds the competition's lock.
    """
    phase = competition.current_phase()
    if phase.state == PhaseState.OPEN:
        disqualification.restore_fixtures(phase)
    elif disqualification.has_matches_to_restore(phase):
        if obstacle := _why_it_stays_closed(phase):
            competition.record(THE_SITE, f"Could not reopen {phase}.", obstacle)
            return
        _update_if_in_state(
            phase, PhaseState(phase.state), state=PhaseState.OPEN, closed_at=None, checked_at=None
        )
        disqualification.restore_fixtures(phase)
        disqualification.replace_revealed_deals(phase)
        publish_if_due(phase)
        freeze(competition)
        competition.record(by, f"Reopened {phase}.", reason)


def _why_it_stays_closed(final: Phase) -> str:
    competition, now = final.competition, timezone.now()
    if competition.released_at:
        return f"{competition} has been released."
    if final.plan.closes and final.plan.closes <= now:
        return "Its closing time has passed."
    if (following := competition.next_phase()) and following.is_due(now):
        return f"It is time for {following}."
    if final.appointments.filter(cancelled=DROPPED).exists():
        return "It was closed early, and other finalists' matches were dropped."
    return ""


def publish_if_due(phase: Phase) -> None:
    Ladder.objects.filter(pk=phase.ladder_id).update(hides_ratings=phase.hides_standings)
    if phase.visibility == Visibility.PUBLIC:
        phase.matches().filter(visibility=Visibility.EMBARGOED).update(visibility=Visibility.PUBLIC)


def freeze(competition: Competition) -> None:
    """Freeze the hosted entries that are in a final, or that may yet be chosen for the next."""
    entries, phase = Entry.objects.of(competition), competition.current_phase()
    following = competition.definition.phases[phase.index + 1 :]
    over = phase.state in (PhaseState.CLOSING, PhaseState.CLOSED)
    frozen = entries.none()
    if over and following and following[0].is_final:
        frozen = entries
    elif phase.plan.is_final and phase.state != PhaseState.CLOSED:
        frozen = entries.filter(appointments__phase=phase)
    Endpoint.objects.filter(player__in=entries.values("player")).update(frozen=False)
    if not competition.released_at:
        Endpoint.objects.filter(player__in=frozen.values("player")).update(frozen=True)
