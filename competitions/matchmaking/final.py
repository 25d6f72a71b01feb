"""Pairing in a final: a fixture starts as soon as all its entries are in the queue."""

from collections import defaultdict
from collections.abc import Sequence

from agents.models import Kind, Player
from competitions.finals import deals
from competitions.matchmaking import starting
from competitions.models import Fixture, Phase
from matches.matchmaking import queue
from matches.models import Ticket


def pair(phase: Phase, tickets: Sequence[Ticket]) -> None:
    free: dict[int, list[Ticket]] = defaultdict(list)
    for ticket in sorted(tickets, key=lambda ticket: ticket.created_at):
        free[ticket.player_id].append(ticket)
    house = Player.objects.filter(owner=None, kind__in=[Kind.BOT, Kind.HOSTED]).in_bulk()
    unplayed = phase.fixtures.unplayed().filter(game__in=queue.playable_games())
    for pk, game, players in unplayed.values_list("pk", "game", "players"):
        held = {
            player: next((ticket for ticket in free[player] if game in ticket.games), None)
            for player in players
            if player not in house
        }
        ready = [ticket for ticket in held.values() if ticket]
        if len(ready) < len(held):
            continue
        fixture, known = Fixture.objects.get(pk=pk), house | {t.player_id: t.player for t in ready}
        seated = [known[player] for player in players]
        if starting.start(phase, deals.setup_of(fixture), seated, ready, fixture):
            for ticket in ready:
                free[ticket.player_id].remove(ticket)
