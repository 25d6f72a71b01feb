"""Tickets: who may queue, and for what."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import takewhile

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.models import Kind, Player
from games import catalog
from games.game import Game
from matches.models import GameSwitch, Left, Match, Seat, Ticket
from matches.pairing import LONG_RUN

TICKET_LEASE = timedelta(seconds=6)
TICKETS_A_PLAYER = 256
NO_SHOWS_ALLOWED = 2
NO_SHOW_MEMORY = timedelta(hours=1)
COOL_DOWN = timedelta(minutes=5)


class QueueRefusedError(Exception):
    pass


def sync_games() -> None:
    known = set(GameSwitch.objects.values_list("game", flat=True))
    GameSwitch.objects.bulk_create(
        GameSwitch(game=game) for game in catalog.games() if game not in known
    )


def playable_games() -> set[str]:
    off = GameSwitch.objects.filter(enabled=False).values_list("game", flat=True)
    return catalog.games().keys() - set(off)


def check_may_queue(player: Player) -> None:
    if player.why_idle:
        raise QueueRefusedError(player.why_idle)
    if Match.objects.public().open().count() >= settings.ARENA_MAX_MATCHES:
        raise QueueRefusedError("The site is full. Queue again in a minute.")
    held = Ticket.objects.filter(player=player, match=None, expires_at__gt=timezone.now())
    if settings.ARENA_RATE_LIMITS and held.count() >= TICKETS_A_PLAYER:
        raise QueueRefusedError(f"A player may hold {TICKETS_A_PLAYER} places in the queue.")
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
    player: Player,
    games: Sequence[Game],
    *,
    opponent: int | None = None,
    party: str = "",
    rated: bool = True,
    at_once: bool = False,
) -> Ticket:
    """`at_once` lets house players fill the match now. A party gets them only so."""
    player.refresh_from_db(fields=["banned", "retired", "paused_because"])  # A socket lives long.
    check_may_queue(player)
    playable = playable_games()
    if not (wanted := [game.id for game in games if game.id in playable]):
        raise QueueRefusedError(f"The admins have switched {games[0].id} off.")
    now = timezone.now()
    patience = 0 if at_once or opponent else settings.ARENA_BOT_WAIT_SECONDS
    if player.kind == Kind.HUMAN:  # A second tab must not put a person in two matches.
        Ticket.objects.filter(player=player, match=None).delete()
    return Ticket.objects.create(
        player=player,
        games=wanted,
        just_met=_just_met(player, wanted),
        opponent_id=opponent,
        party=party,
        rated=rated,
        house_at=None
        if player.is_operators or (party and not at_once)
        else now + timedelta(seconds=patience),
        expires_at=now + TICKET_LEASE,
    )


def _just_met(player: Player, games: Sequence[str]) -> list[tuple[int, int]]:
    """Its last opponents, each with the length of their run of matches together.

    A run counts as long only while others are playing: two players alone need wait for nobody.
    """
    recent = list(player.seats.order_by("-match_id").values_list("match_id", flat=True)[:LONG_RUN])
    others = Seat.objects.filter(match__in=recent).exclude(player=player)
    met = set(others.values_list("player", "match"))
    runs = [
        (other, len(list(takewhile(met.__contains__, ((other, match) for match in recent)))))
        for other, match in met
        if match == recent[0]
    ]
    if any(run == LONG_RUN for _, run in runs):
        elsewhere = (
            Match.objects.public().open().filter(game__in=games).exclude(seats__player=player)
        )
        if not elsewhere.exists():
            return [(other, 1) for other, _ in runs]
    return runs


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


def company_of(ticket: Ticket) -> int:
    """How many are waiting for its party or else in the open queue, counting itself."""
    return max(1, waiting_tickets().filter(party=ticket.party).count())
