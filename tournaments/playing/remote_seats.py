"""A remote model's matches in a run, which reach it through the queue."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from agents.models import Kind
from matches.matchmaking import seating
from matches.models import Ticket
from tournaments.models import Contestant, Fixture, Run, RunStatus
from tournaments.playing.admission import Admission, note_begun
from tournaments.scheduling.free_tickets import FreeTickets


def pair(tickets: Sequence[Ticket]) -> list[Ticket]:
    """Start the fixtures whose remote models all wait. Return the tickets that no run wants."""
    remote = [ticket for ticket in tickets if ticket.player.kind == Kind.REMOTE]
    if not remote or not (in_runs := _running_contestants()):
        return list(tickets)
    kept: set[Ticket] = set()
    for run in Run.objects.filter(pk__in={in_runs.get(ticket.player_id) for ticket in remote}):
        own = [ticket for ticket in remote if in_runs.get(ticket.player_id) == run.pk]
        games = _games_to_come(run)
        wanted = [ticket for ticket in own if not games.isdisjoint(ticket.games)]
        kept.update(wanted)
        if not run.contestants.filter(needs_trial=True).exists():
            _start_fixtures(run, [ticket for ticket in wanted if not ticket.player.why_idle])
    return [ticket for ticket in tickets if ticket not in kept]


def _running_contestants() -> dict[int, int]:
    """Return the id of the run that each remote model is in, by the model's id."""
    running = Contestant.objects.filter(run__due_at__isnull=False, run__status=RunStatus.RUNNING)
    return dict(running.filter(player__kind=Kind.REMOTE).values_list("player", "run"))


def _games_to_come(run: Run) -> set[str]:
    if run.grows:
        return set(run.terms.game_ids)
    return set(run.unplayed().order_by().values_list("game", flat=True).distinct())


def _start_fixtures(run: Run, tickets: Sequence[Ticket]) -> None:
    admission, free, held = Admission(run), FreeTickets(tickets), dict[int, list[Ticket]]()

    def take_tickets(fixture: Fixture) -> bool:
        held[fixture.pk] = free.find(fixture.game, admission.remote_players(fixture))
        free.take(held[fixture.pk])
        return bool(held[fixture.pk])

    for fixture in admission.admit(take_tickets):
        pairing = seating.Pairing(held[fixture.pk], admission.draft(fixture))
        with transaction.atomic():
            run.lock()
            is_seated = run.status == RunStatus.RUNNING and seating.seat_together([pairing])
            if is_seated and note_begun(fixture, pairing.draft.match):
                Run.objects.filter(pk=run.pk).update(due_at=timezone.now())
            else:
                transaction.set_rollback(True)
