"""Tickets: who may queue, and for what."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents import judges
from agents.models import Kind, Player
from agents.queries import players_by_id, refresh_state
from arena_games import catalog
from arena_games.game import Game
from arena_lib import sql
from leaderboard.models import Fillers, Ladder, open_ladder
from leaderboard.queries import ladder_of
from matches import managed, queries
from matches.judging import availability
from matches.matchmaking import load, one_match, shares, switches, visitor_shares
from matches.matchmaking.pairing import LONG_STREAK
from matches.models import Left, Match, Seat, Status, Ticket
from matches.processes.hub import hub
from matches.processes.nodes import THIS_NODE, leader

TOPIC = ("queue", 0)
TICKET_LEASE = timedelta(seconds=6)
TICKETS_A_PLAYER = 256
NO_SHOWS_ALLOWED = 2
ABSENCES_ALLOWED = {Left.NO_SHOW: NO_SHOWS_ALLOWED, Left.CUT_OFF: 20}
"""How many matches a player may miss, for each reason, before it must wait to queue again.

A lost connection is seldom the player's doing, but it could be, and it keeps an opponent waiting.
"""
NO_SHOW_MEMORY = timedelta(hours=1)
COOL_DOWN = timedelta(minutes=5)


class QueueRefusedError(Exception):
    pass


def playable_games() -> set[str]:
    return catalog.games().keys() - switches.switched_off() - availability.closed_games().keys()


def why_closed(game: str) -> str:
    """Return why the game starts no match now, or an empty string if it can start one."""
    if game not in catalog.games():
        off = catalog.known().get(game)
        return f"{off.title} is off. {off.why_off}" if off else "This site no longer has that game."
    if game in switches.switched_off():
        return f"The admins have switched {catalog.game_title(game)} off."
    return availability.closed_games().get(game, "")


def check_may_queue(player: Player) -> None:
    """Raise `QueueRefusedError` unless the player may queue. Pass a freshly loaded player."""
    _check_limits(player)
    if player.entered:
        ladder_for(player)


def _check_limits(player: Player) -> None:
    now = timezone.now()
    held, ever_absent = queries.tickets_and_absence(player.pk)
    if player.why_idle:
        raise QueueRefusedError(player.why_idle)
    if load.is_full():
        raise QueueRefusedError("The site is full. Queue again in a minute.")
    if settings.ARENA_RATE_LIMITS and held >= TICKETS_A_PLAYER:
        raise QueueRefusedError(f"A player may hold {TICKETS_A_PLAYER} places in the queue.")
    if why := shares.refusal(player):
        raise QueueRefusedError(why)
    if ever_absent:
        _check_cool_down(player, now)


def ladder_for(player: Player) -> Ladder:
    """Return the ladder on which the player queues.

    Raises `QueueRefusedError` for a competition's entry that has nothing to play now.
    """
    return managed.manager().ladder_for(player) if player.entered else ladder_of(player.pk)


def _check_cool_down(player: Player, now: datetime) -> None:
    for why, allowed in ABSENCES_ALLOWED.items():
        absences = Seat.objects.filter(
            player=player,
            left=why,
            match__status=Status.VOID,  # A no-show that was rated as a loss kept nobody waiting.
            match__ended_at__gt=now - NO_SHOW_MEMORY,
        )
        times = sorted(filter(None, absences.values_list("match__ended_at", flat=True)))
        if len(times) > allowed and (wait := times[-1] + COOL_DOWN - now) > timedelta(0):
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
    """Make a ticket. `at_once` lets house players fill the match now.

    A party gets house players only with `at_once`.

    Players who choose their own opponents meet on the open ladder, whatever they belong to.
    """
    refresh_state(player)  # A socket may have loaded its player long ago.
    _check_limits(player)
    ladder = open_ladder() if opponent or party else ladder_for(player)
    if ladder.games and not (games := [game for game in games if game.id in ladder.games]):
        raise QueueRefusedError(
            f"You play on {ladder.name}, whose games are {', '.join(ladder.games)}."
        )
    playable = playable_games()
    if not (wanted := [game.id for game in games if game.id in playable]):
        raise QueueRefusedError(why_closed(games[0].id))
    if not (
        wanted := [game for game in wanted if not judges.is_barred(player, catalog.games()[game])]
    ):
        raise QueueRefusedError("A model that is one of the judges plays no judged game.")
    wanted = _within_share(player, wanted, opponent)
    now = timezone.now()
    wait = 0 if at_once or opponent else settings.ARENA_BOT_WAIT_SECONDS
    if player.kind == Kind.HUMAN:
        one_match.make_way_for_ticket(player, party)
    # The operator's money goes on matches against bots only if the operator has asked for that.
    told_to_queue = player.kind == Kind.HOSTED and player.endpoint.queues
    waits_for_others = (player.is_operators and not told_to_queue) or (party and not at_once)
    alone = waits_for_others or ladder.fillers == Fillers.NOBODY
    ticket = Ticket(
        ladder_id=ladder.pk,
        player=player,
        games=wanted,
        just_met=_just_met(player, wanted),
        opponent_id=opponent,
        party=party,
        rated=rated,
        house_at=None if alone else now + timedelta(seconds=wait),
        expires_at=now + TICKET_LEASE,
        node=THIS_NODE if player.uses_socket else None,
    )
    sql.insert(ticket)
    return ticket


def pair_soon() -> None:
    """Have the leader pair now, and not at its next tick."""
    hub.publish(TOPIC, 0, None, [leader().hex])


def _within_share(player: Player, games: list[str], opponent: int | None) -> list[str]:
    """Return the games for which the player has not used its share of somebody's budget."""
    if opponent:
        for model in Player.objects.filter(pk=opponent, kind=Kind.HOSTED):
            if why := visitor_shares.model_refusal(model, player):
                raise QueueRefusedError(why)
    refusals = [visitor_shares.judges_refusal(catalog.games()[game], player) for game in games]
    if all(refusals):
        raise QueueRefusedError(refusals[0])
    return [game for game, why in zip(games, refusals, strict=True) if not why]


def _just_met(player: Player, games: Sequence[str]) -> list[tuple[int, int]]:
    """Return the player's last opponents, each with how many matches in a row they have had.

    A long streak is reported as 1 if nobody else is playing, since waiting would find no other
    opponent.
    """
    met = queries.recent_seats(player.pk, LONG_STREAK)
    recent = sorted({match for _, match in met}, reverse=True)
    streaks = [
        (other, len(list(takewhile(met.__contains__, ((other, match) for match in recent)))))
        for other, match in met
        if match == recent[0] and other != player.pk
    ]
    long = any(streak == LONG_STREAK for _, streak in streaks)
    if long and not queries.is_played_without(player.pk, list(games)):
        return [(other, 1) for other, _ in streaks]
    return streaks


def withdraw(ticket_id: int) -> bool:
    """Delete the ticket. Returns False if it has already been given a match."""
    with transaction.atomic():
        ticket = Ticket.objects.select_for_update().filter(pk=ticket_id).first()
        if ticket and ticket.match_id is None:
            ticket.delete()
        return ticket is None or ticket.match_id is None


def look_up(ticket_id: int) -> tuple[bool, Match | None]:
    """Return whether the ticket still exists, and its match if it has been given one."""
    if found := queries.match_of_ticket(ticket_id):
        return True, found
    return Ticket.objects.filter(pk=ticket_id).exists(), None


def note_cut(ticket_id: int) -> None:
    """Record that the ticket's socket closed when the player may not have heard of its match."""
    Ticket.objects.filter(pk=ticket_id).update(cut=True)


def withdraw_ours() -> list[int]:
    """Withdraw the tickets of this process's sockets. Returns those that already have a match."""
    ours = Ticket.objects.filter(node=THIS_NODE)
    ours.filter(match=None).delete()
    return list(ours.values_list("pk", flat=True))


def renew(ticket_ids: list[int]) -> list[int]:
    """Extend the leases. Returns the tickets that have been matched or deleted."""
    waiting = Ticket.objects.filter(pk__in=ticket_ids, match=None)
    with transaction.atomic():
        free = waiting.select_for_update(skip_locked=True).values("pk")
        Ticket.objects.filter(pk__in=free).update(expires_at=timezone.now() + TICKET_LEASE)
    return list(set(ticket_ids) - set(waiting.values_list("pk", flat=True)))


def waiting_tickets() -> list[Ticket]:
    """Return the waiting tickets, with their players loaded."""
    if tickets := queries.waiting_tickets():
        players = players_by_id([ticket.player_id for ticket in tickets])
        for ticket in tickets:
            ticket.player = players[ticket.player_id]
    return tickets
