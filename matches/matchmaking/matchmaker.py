"""Turning the waiting tickets into matches. Any number of processes may do so at once."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from django.utils import timezone

from agents.house import FILLER_POLICY, can_play, house_players, is_level
from agents.judges import judged_games
from agents.models import Kind, Player
from arena_games import catalog
from arena_games.game import Game
from leaderboard import levels
from leaderboard.maths.skill import Skill
from leaderboard.models import OPEN, Fillers, Ladder
from leaderboard.queries import skills_of
from matches import managed
from matches.actions import starting
from matches.matchmaking import one_match, queue, seating, self_queueing, visitor_shares
from matches.matchmaking.fitting_levels import FittingLevels
from matches.matchmaking.pairing import Entry, Group, pair
from matches.models import Ticket

SEATED_AT_ONCE = 8
"""The most matches in one commit. Their sockets all connect at once, which delays moves."""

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
    """Yield each set of tickets that may meet: challenges, parties, ladders, the open queue."""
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
        self._levels = FittingLevels(list(tickets.values()))

    def fillers(self, game_id: str, members: Sequence[Entry]) -> list[int]:
        """Return the ids of house players for the empty seats, in order of preference.

        The opponent that was asked for comes first, or else hosted models. Bots follow.
        """
        game, tickets = catalog.games()[game_id], [self._tickets[each.ticket] for each in members]
        seated, wanted = {entry.player for entry in members}, tickets[0].opponent_id
        free = [player for player in self.players.values() if player.pk not in seated]
        if wanted and wanted not in seated:
            chosen = self._for_a_challenge(game, tickets, free)
        else:
            models = [] if wanted else self._models(game, tickets, free)
            chosen = [*models, *self._fitting_bots(game, tickets, free)]
        chosen = chosen[: game.seats - len(members)]
        if len(chosen) + len(members) == game.seats and (
            bot := next(filter(is_level, chosen), None)
        ):
            self._levels.note_seated(game, bot.policy, tickets)
        return [player.pk for player in chosen]

    def _for_a_challenge(
        self, game: Game, tickets: Sequence[Ticket], free: Sequence[Player]
    ) -> list[Player]:
        """Return the challenged opponent, then its copies if it is a level, or else filler bots."""
        wanted = next((each for each in free if each.pk == tickets[0].opponent_id), None)
        if not (wanted and can_play(wanted, game) and _share_allows(wanted, tickets)):
            return []
        policy = wanted.policy if is_level(wanted) else FILLER_POLICY
        if is_level(wanted) and not self._levels.has_room(game, policy, tickets):
            return []
        return [wanted, *(bot for bot in _bots(game, policy, free) if bot != wanted)]

    def _models(
        self, game: Game, tickets: Sequence[Ticket], free: Sequence[Player]
    ) -> list[Player]:
        if tickets[0].ladder_id in self._bots_only:
            return []
        models = [each for each in free if each.kind == Kind.HOSTED and each.is_operators]
        if _are_hosted(tickets):
            # Hosted models queue all day, so a paid model plays them only if given a budget.
            models = [model for model in models if model.endpoint.has_chosen_budget]
        models = [
            model for model in models if can_play(model, game) and _share_allows(model, tickets)
        ]
        return _chance.sample(models, len(models))

    def _fitting_bots(
        self, game: Game, tickets: Sequence[Ticket], free: Sequence[Player]
    ) -> list[Player]:
        """Return the bots to seat: copies of the nearest level, if the game's levels are rated."""
        if tickets[0].opponent_id:
            return _bots(game, FILLER_POLICY, free)
        if levels.of_game(game.id):
            return _bots(game, self._levels.policy_for(game, tickets), free)
        if _are_hosted(tickets):
            plain = [each for each in free if each.kind == Kind.BOT and each.policy in game.bots]
            return _chance.sample(plain, len(plain))
        return _bots(game, FILLER_POLICY, free)


def _bots(game: Game, policy: str, free: Sequence[Player]) -> list[Player]:
    """Return the policy's bots, and then fillers, in case an admin has paused some of those."""
    wanted = dict.fromkeys([policy, FILLER_POLICY])
    return [bot for each in wanted for bot in free if bot.policy == each and can_play(bot, game)]


def _are_hosted(tickets: Sequence[Ticket]) -> bool:
    return all(ticket.player.kind == Kind.HOSTED for ticket in tickets)


def _share_allows(model: Player, tickets: Sequence[Ticket]) -> bool:
    return not any(visitor_shares.model_refusal(model, ticket.player) for ticket in tickets)


def _deal(group: Group, tickets: Sequence[Ticket], house: Sequence[Player]) -> seating.Pairing:
    game, players = catalog.games()[group.game], [*(ticket.player for ticket in tickets), *house]
    _chance.shuffle(players)
    owners = [player.owner_id for player in players if player.owner_id]
    rated = game.ranked and len(set(owners)) == len(owners) and all(t.rated for t in tickets)
    setup, opening = starting.deal(game, len(players))
    match = starting.queue_match(players, rated=rated, ladder=tickets[0].ladder_id)
    return seating.Pairing(tickets, starting.Draft(match, setup, opening, players))
