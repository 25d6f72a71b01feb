"""Pairing in a final: a fixture starts as soon as all its entries are in the queue."""

from collections.abc import Sequence

from agents.models import Kind, Player
from competitions.matchmaking import starting
from competitions.models import Phase
from matches.matchmaking import queue
from matches.models import Ticket
from tournaments.models import Fixture
from tournaments.scheduling import deals
from tournaments.scheduling.free_tickets import FreeTickets


def pair(phase: Phase, tickets: Sequence[Ticket]) -> None:
    free = FreeTickets(tickets)
    house = Player.objects.filter(owner=None, kind__in=[Kind.BOT, Kind.HOSTED]).in_bulk()
    unplayed = phase.appointments.unplayed().fixtures().filter(game__in=queue.playable_games())
    for pk, game, lineup in unplayed.values_list("pk", "game", "lineup"):
        if not (ready := free.find(game, (player for player in lineup if player not in house))):
            continue
        fixture, known = Fixture.objects.get(pk=pk), house | {t.player_id: t.player for t in ready}
        seated = [known[player] for player in lineup]
        if starting.start(phase, deals.setup_of(fixture), seated, ready, fixture):
            free.take(ready)
