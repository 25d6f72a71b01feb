"""Tickets: joining and leaving the queue, and turning groups of them into matches."""

import random
from collections import deque
from collections.abc import Sequence
from datetime import timedelta
from statistics import fmean

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.house import house_players
from agents.models import Kind, Player
from games.game import Game
from matches.actions import starting
from matches.hub import hub
from matches.models import Left, Seat, Ticket
from matches.pairing import Group, pair

TICKET_LEASE = timedelta(seconds=6)
NO_SHOWS_ALLOWED = 2
NO_SHOW_MEMORY = timedelta(hours=1)
COOL_DOWN = timedelta(minutes=5)

_chance = random.SystemRandom()
_recent_waits: deque[float] = deque(maxlen=100)


class QueueRefusedError(Exception):
    pass


def check_may_queue(player: Player) -> None:
    now = timezone.now()
    no_shows = Seat.objects.filter(
        player=player, left=Left.NO_SHOW, match__ended_at__gt=now - NO_SHOW_MEMORY
    )
    times = sorted(filter(None, no_shows.values_list("match__ended_at", flat=True)))
    if len(times) > NO_SHOWS_ALLOWED and (wait := times[-1] + COOL_DOWN - now) > timedelta(0):
        raise QueueRefusedError(
            f"You did not connect to {len(times)} matches in the last hour. "
            f"You may queue again in {wait.seconds + 1} seconds."
        )


def enqueue(
    player: Player, games: Sequence[Game], *, opponent: int | None = None, at_once: bool = False
) -> Ticket:
    check_may_queue(player)
    now = timezone.now()
    patience = 0 if at_once or opponent else settings.ARENA_BOT_WAIT_SECONDS
    if player.kind == Kind.HUMAN:  # A second tab must not put a person in two matches.
        Ticket.objects.filter(player=player, match=None).delete()
    return Ticket.objects.create(
        player=player,
        games=[game.id for game in games],
        opponent_id=opponent,
        house_at=now + timedelta(seconds=patience),
        expires_at=now + TICKET_LEASE,
    )


def withdraw(ticket_id: int) -> bool:
    """False if it is too late: the ticket has its match."""
    with transaction.atomic():
        ticket = Ticket.objects.select_for_update().filter(pk=ticket_id).first()
        if ticket and ticket.match_id is None:
            ticket.delete()
        return ticket is None or ticket.match_id is None


def renew(ticket_ids: Sequence[int]) -> list[int]:
    """Extend the leases. Returns the tickets that wait no longer."""
    with transaction.atomic():
        held = Ticket.objects.filter(pk__in=ticket_ids, match=None)
        free = held.select_for_update(skip_locked=True).values_list("pk", flat=True)
        Ticket.objects.filter(pk__in=list(free)).update(expires_at=timezone.now() + TICKET_LEASE)
    return list(set(ticket_ids) - set(held.values_list("pk", flat=True)))


def waiting_tickets() -> QuerySet[Ticket]:
    return Ticket.objects.filter(match=None, expires_at__gt=timezone.now())


def average_wait() -> float:
    """Over the last matches that this process made."""
    return fmean(list(_recent_waits) or [0.0])


def make_matches() -> None:
    if tickets := list(waiting_tickets().select_related("player").order_by("id")):
        for group in pair(tickets, house_players(), timezone.now(), _chance):
            _seat(group)


def _seat(group: Group) -> None:
    players = [ticket.player for ticket in group.tickets] + group.house
    _chance.shuffle(players)
    setup, opening = starting.deal(group.game, len(players))
    tickets = Ticket.objects.filter(pk__in=[ticket.pk for ticket in group.tickets], match=None)
    with transaction.atomic():
        if len(tickets.select_for_update().order_by("id")) < len(group.tickets):
            return  # A player withdrew, or another process was quicker.
        tickets.update(match=starting.start_match(setup, opening, players, rated=group.game.ranked))
    for ticket in group.tickets:
        _recent_waits.append((timezone.now() - ticket.created_at).total_seconds())
        hub.publish(("ticket", ticket.pk), 1)
