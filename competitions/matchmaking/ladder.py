"""Pairing in a phase whose format is a ladder."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.utils import timezone

from agents.models import Kind
from arena_games import catalog
from competitions.matchmaking import fillers, minimums, starting
from competitions.matchmaking.steering import Field, Waiting, steer
from competitions.models import Entry, Phase
from matches.actions.starting import new_setup
from matches.matchmaking import queue, self_queueing
from matches.models import Match, Seat, Ticket

BACK_SOON = timedelta(seconds=15)
"""An agent whose match ended this recently is expected to queue again."""

_chance = random.SystemRandom()


def pair(phase: Phase, tickets: Sequence[Ticket], entries: Mapping[int, Entry]) -> None:
    """Group the waiting tickets and start their matches. `entries` is keyed by player id."""
    definition, now = phase.competition.definition, timezone.now()
    games = queue.playable_games() & set(definition.games)
    left = minimums.games_left(phase, entries.values())
    waiting = [
        Waiting(
            ticket=ticket.pk,
            player=ticket.player_id,
            team=entries[ticket.player_id].team_id,
            games=games.intersection(ticket.games, left.get(ticket.player_id, games)),
            waited=(now - ticket.created_at).total_seconds(),
            house_may_fill=ticket.house_at is not None and ticket.house_at <= now,
            just_met=dict(ticket.just_met),
        )
        for ticket in tickets
    ]
    house = [
        player
        for player in fillers.named_in(definition)
        if player.kind == Kind.BOT or self_queueing.has_room(player.endpoint)
    ]
    if not house and len({each.team for each in waiting}) < 2:
        return
    ladder = Field(
        seats={game: catalog.games()[game].seats for game in games},
        minimums=definition.minimums,
        played=minimums.played(phase, list(entries)),
        busy=_busy_teams(phase),
        fillers=lambda game: [player.pk for player in fillers.for_game(house, game)],
    )
    by_id = {ticket.pk: ticket for ticket in tickets}
    for group in steer(waiting, ladder, random.Random()):
        held = [by_id[member.ticket] for member in group.members]
        players = [*(t.player for t in held), *(each for each in house if each.pk in group.house)]
        _chance.shuffle(players)
        starting.start(phase, new_setup(catalog.games()[group.game], len(players)), players, held)


def at_play(phase: Phase) -> set[int]:
    """Return the players that are in a match of the phase, or have only just finished one."""
    just_ended = Match.objects.filter(
        ladder=phase.ladder_id, ended_at__gt=timezone.now() - BACK_SOON
    )
    seats = Seat.objects.values_list("player", flat=True).order_by()
    playing = seats.filter(match__in=phase.matches().open())
    return {*playing, *seats.filter(match__in=just_ended, joined=True)}


def _busy_teams(phase: Phase) -> dict[str, set[int]]:
    busy = defaultdict(set)
    playing = Entry.objects.of(phase.competition).filter(player__in=at_play(phase))
    for team, games in playing.values_list("team", "games"):
        for game in games:
            busy[game].add(team)
    return busy
