"""Turning the waiting tickets into matches. Any number of processes may do so at once."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from django.utils import timezone

from agents.house import FILLER_POLICY, can_play, house_players
from agents.models import Kind, Player
from arena_games import catalog
from leaderboard.maths.skill import Skill
from leaderboard.models import OPEN, Fillers, Ladder
from leaderboard.queries import skills_of
from matches.actions import starting
from matches.judging.availability import judged_games
from matches.matchmaking import managed, one_match, queue, seating, self_queueing, visitor_shares
from matches.matchmaking.pairing import Entry, Group, pair
from matches.models import Ticket

SEATED_AT_ONCE = 8
"""Matches in one commit. Their sockets then all connect at once, which holds up moves."""

_chance = random.SystemRandom()


def make_matches(wait_for_backlog: Callable[[], None] = lambda: None) -> None:
    wait_for_backlog()
    waiting = managed.pair_for_runs(queue.waiting_tickets())
    if tickets := {ticket.pk: ticket for ticket in waiting if not ticket.player.entered}:
        _pair(tickets, wait_for_backlog)
    if entered := [ticket for ticket in waiting if ticket.player.entered]:
        managed.manager().pair(entered)


def _pair(tickets: dict[int, Ticket], wait_for_backlog: Callable[[], None]) -> None:
    entries = _entries(list(tickets.values()))
    house = _House(tickets) if any(entry.house_may_fill for entry in entries) else None
    seats = {game.id: game.seats for game in catalog.games().values()}
    fillers = house.fillers if house else lambda *_: []
    waiting: list[seating.Pairing] = []
    for rivals in _pairing_pools(entries, tickets):
        for group in pair(rivals, seats, fillers, random.Random()):
            players = [house.players[player] for player in group.house] if house else []
            wait_for_backlog()
            pairing = _deal(group, [tickets[entry.ticket] for entry in group.entries], players)
            # A challenge's opponent also waits in the open queue, which is paired later.
            if pairing.has_claims or any(ticket.opponent_id for ticket in pairing.tickets):
                seating.seat(pairing)
            else:
                waiting.append(pairing)
            if len(waiting) == SEATED_AT_ONCE:
                seating.seat_together(waiting)
                waiting = []
    if waiting:
        seating.seat_together(waiting)


def _pairing_pools(entries: Sequence[Entry], tickets: dict[int, Ticket]) -> Iterator[list[Entry]]:
    """The sets of tickets that may meet: challenges, parties, ladders, and last the open queue."""
    pools = defaultdict(list)
    for entry in entries:
        if not (ticket := tickets[entry.ticket]).opponent_id:
            pools[ticket.ladder_id, ticket.party].append(entry)
    open_queue = pools.pop((OPEN, ""), [])
    for entry in entries:
        if wanted := tickets[entry.ticket].opponent_id:
            yield [entry, *(other for other in open_queue if other.player == wanted)][:2]
    yield from pools.values()
    yield open_queue


def _entries(tickets: Sequence[Ticket]) -> list[Entry]:
    now, playable = timezone.now(), queue.playable_games()
    skills = skills_of([ticket.player_id for ticket in tickets])
    busy = one_match.busy(one_match.people_among(ticket.player for ticket in tickets))
    players = {ticket.player_id: ticket.player for ticket in tickets}
    unaffordable = _judged_games_refused(tickets, playable)
    new = Skill()
    return [
        Entry(
            ticket=ticket.pk,
            player=ticket.player_id,
            skills={
                g: skills.get((ticket.ladder_id, ticket.player_id, g), new)
                for g in ticket.games
                if g in playable and (ticket.player_id, g) not in unaffordable
            },
            # Players who chose each other need not wait for a closer opponent.
            waited=math.inf
            if ticket.party or ticket.opponent_id
            else max(0.0, (now - ticket.created_at).total_seconds()),
            house_may_fill=ticket.house_at is not None and ticket.house_at <= now,
            just_met=dict(ticket.just_met),
            owner=ticket.player.owner_id,
            standard=ticket.player.standard,
            hosted=ticket.player.kind == Kind.HOSTED,
            accepts=_within_share(ticket, players),
        )
        for ticket in tickets
        if not ticket.player.why_idle and ticket.player_id not in busy
    ]


def _judged_games_refused(tickets: Sequence[Ticket], playable: set[str]) -> set[tuple[int, str]]:
    """Return each player's id with the games for which it has used its share of the judges."""
    judged = playable.intersection(judged_games())
    asked = {(ticket.player, game) for ticket in tickets for game in judged & {*ticket.games}}
    return {
        (player.pk, game)
        for player, game in asked
        if visitor_shares.judges_refusal(catalog.games()[game], player)
    }


def _within_share(ticket: Ticket, players: dict[int, Player]) -> Callable[[int], bool] | None:
    """Return a test of whom the ticket may meet, if a visitor's share of a budget limits that.

    A researcher's model is in the queue to meet anybody, so only challenges to it are limited.
    """
    player = ticket.player
    if ticket.opponent_id:
        return cache(lambda other: not visitor_shares.model_refusal(players[other], player))
    if player.kind == Kind.HOSTED and player.is_operators:
        return cache(lambda other: not visitor_shares.model_refusal(player, players[other]))
    return None


class _House:
    """The house players of one round of pairing."""

    def __init__(self, tickets: dict[int, Ticket]) -> None:
        self._tickets = tickets
        ladders = {ticket.ladder_id for ticket in tickets.values()} - {OPEN}
        bots_only = Ladder.objects.filter(pk__in=ladders, fillers=Fillers.BOTS)
        self._bots_only = set(bots_only.values_list("pk", flat=True)) if ladders else set()
        wanted = {ticket.opponent_id for ticket in tickets.values() if ticket.opponent_id}
        challenged = Player.objects.active().filter(pk__in=wanted, kind=Kind.HOSTED, entered=False)
        self.players = {
            player.pk: player
            for player in (*house_players(), *challenged.select_related("endpoint"))
            if player.kind == Kind.BOT or self_queueing.has_room(player.endpoint)
        }

    def fillers(self, game: str, members: Sequence[Entry]) -> list[int]:
        """The opponent asked for, or else hosted models; then bots."""
        ticket = self._tickets[members[0].ticket]
        seated, wanted = {entry.player for entry in members}, ticket.opponent_id
        able = [
            player
            for player in self.players.values()
            if can_play(player, catalog.games()[game]) and player.pk not in seated
        ]
        bots = [bot.pk for bot in able if bot.policy == FILLER_POLICY and bot.pk != wanted]
        if wanted in seated:
            return bots
        visitors = [self._tickets[entry.ticket].player for entry in members]
        if wanted:
            is_able = any(player.pk == wanted for player in able)
            return [wanted, *bots] if is_able and _serves(self.players[wanted], visitors) else []
        models = [player for player in able if player.kind == Kind.HOSTED and player.is_operators]
        if ticket.ladder_id in self._bots_only:
            models = []
        if all(entry.hosted for entry in members):
            # Hosted models queue all day, so a paid model plays them only if given a budget.
            models = [model for model in models if model.endpoint.has_chosen_budget]
            bots = [bot.pk for bot in able if bot.kind == Kind.BOT]
            _chance.shuffle(bots)
        models = [model for model in models if _serves(model, visitors)]
        return [model.pk for model in _chance.sample(models, len(models))] + bots


def _serves(model: Player, visitors: Sequence[Player]) -> bool:
    return not any(visitor_shares.model_refusal(model, visitor) for visitor in visitors)


def _deal(group: Group, tickets: Sequence[Ticket], house: Sequence[Player]) -> seating.Pairing:
    game, players = catalog.games()[group.game], [*(ticket.player for ticket in tickets), *house]
    _chance.shuffle(players)
    owners = [player.owner_id for player in players if player.owner_id]
    rated = game.ranked and len(set(owners)) == len(owners) and all(t.rated for t in tickets)
    setup, opening = starting.deal(game, len(players))
    match = starting.queue_match(players, rated=rated, ladder=tickets[0].ladder_id)
    return seating.Pairing(tickets, starting.Draft(match, setup, opening, players))
