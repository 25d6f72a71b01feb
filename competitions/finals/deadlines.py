"""A final's deadlines: missed calls, forfeits, and playing a void match again."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from agents.models import Player
from arena_games import catalog
from competitions.matchmaking.ladder import at_play
from competitions.matchmaking.starting import lock_if_open
from competitions.models import Appointment, Phase
from matches.actions import starting
from matches.matchmaking import load, queue
from matches.models import Left, Status, Ticket
from tournaments.models import MOST_REPLAYS, Fixture
from tournaments.scheduling import deals

OUTAGE = timedelta(seconds=10)
"""If no process checked the deadlines for this long, the site was down."""
RETURN = timedelta(seconds=60)
"""The least time that agents get to come back after an outage."""
FIXTURES_A_CHECK = 20
"""The most fixtures that one check handles, so that it soon frees the lock that pairing needs."""
THE_SITE = "The site"

_STARTED_AT = timezone.now()
"""When this process started. If the last check was earlier, agents are still reconnecting."""


def enforce(phase: Phase) -> None:
    """Handle a final's void matches and overdue fixtures. Many processes may do so at once."""
    _redeal_void_matches(phase)
    with transaction.atomic():
        if not lock_if_open(phase):
            return
        now = timezone.now()
        _allow_for_outage(phase, now)
        appointments = phase.appointments.select_related("fixture__match")
        void = appointments.filter(cancelled="", fixture__match__status=Status.VOID)
        void = void.exclude(fixture__in=_with_a_spent_deal(phase))  # The next check deals again.
        for appointment in void[:FIXTURES_A_CHECK]:
            _after_void(phase, appointment, now)
        if due := list(appointments.unplayed().filter(due_at__lt=now)[:FIXTURES_A_CHECK]):
            _call_overdue(phase, due, now)


def _allow_for_outage(phase: Phase, now: datetime) -> None:
    phase.refresh_from_db(fields=["checked_at"])
    last = phase.checked_at or now
    if (gap := now - last) > OUTAGE or last < _STARTED_AT:
        later = Greatest(F("due_at") + gap, Value(now + RETURN))
        phase.appointments.unfinished().update(due_at=later)
    Phase.objects.filter(pk=phase.pk).update(checked_at=now)


def _with_a_spent_deal(phase: Phase) -> QuerySet[Fixture]:
    """Return the fixtures that need a new deal, because a void match shows its teams the seed."""
    fixtures = phase.appointments.filter(cancelled="").fixtures()
    void = fixtures.filter(match__status=Status.VOID, match__seed=F("seed"))
    return void.filter(game__in=catalog.games()).exclude(game__in=phase.mirrored_games)


def _redeal_void_matches(phase: Phase) -> None:
    spent = _with_a_spent_deal(phase)
    for fixture in spent.all():
        spent.filter(pk=fixture.pk).update(seed=deals.another_seed(fixture))


def _after_void(phase: Phase, appointment: Appointment, now: datetime) -> None:
    fixture = appointment.fixture
    match, fixture.match = fixture.begun_match, None
    appointment.due_at = max(appointment.due_at, now + phase.window)
    if absent := list(match.seats.filter(left=Left.NO_SHOW).values_list("player", flat=True)):
        _record_missed_call(phase, appointment, absent)
    elif fixture.replays < MOST_REPLAYS:
        fixture.replays += 1
    else:
        appointment.cancelled = why = f"Its match was void {MOST_REPLAYS + 1} times."
        phase.competition.record(THE_SITE, f"Cancelled fixture {appointment.pk}.", why)
    fixture.save()
    appointment.save()


def _call_overdue(phase: Phase, due: list[Appointment], now: datetime) -> None:
    """Give overdue fixtures a new deadline, and record a missed call for each absent entry.

    An entry is present if it queues for the game or plays another match of the final.
    """
    playing = at_play(phase)
    playable = set() if load.is_full() else queue.playable_games()  # Else nobody could queue.
    players = {player for appointment in due for player in appointment.fixture.lineup}
    tickets = Ticket.objects.filter(player__in=players, match=None, expires_at__gt=now)
    waiting = {(ticket.player_id, game) for ticket in tickets for game in ticket.games}
    for appointment in due:
        appointment.due_at = now + phase.window
        if (game := appointment.fixture.game) in playable:
            idle = appointment.entries.exclude(player__in=playing).values_list("player", flat=True)
            _record_missed_call(
                phase, appointment, [each for each in idle if (each, game) not in waiting]
            )
        appointment.save()


def _record_missed_call(phase: Phase, appointment: Appointment, absent: Collection[int]) -> None:
    """Record a missed call for the absent players. Those that missed one before forfeit."""
    if again := set(absent) & set(appointment.missed):
        fixture = appointment.fixture
        setup, players = deals.setup_of(fixture), Player.objects.in_bulk(fixture.lineup)
        fixture.match = starting.record_no_shows(
            setup,
            starting.opening_of(setup),
            [players[player] for player in fixture.lineup],
            again,
            ladder=phase.ladder_id,
            visibility=phase.visibility,
        )
        fixture.save(update_fields=["match"])
    appointment.missed = sorted({*appointment.missed, *absent})
