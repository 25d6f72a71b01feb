"""Who plays whom: a pure function from tickets to groups."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from agents.house import FILLER_POLICY, can_play
from agents.models import Kind, Player
from games import catalog
from games.game import Game
from matches.models import Ticket


@dataclass(frozen=True)
class Group:
    game: Game
    tickets: list[Ticket]
    house: list[Player]


def pair(
    tickets: Sequence[Ticket], house: Sequence[Player], now: datetime, rng: random.Random
) -> list[Group]:
    """Serve tickets oldest first. House players join only a ticket that has waited its time."""
    waiting = {ticket.pk: ticket for ticket in tickets}
    groups = []
    for ticket in tickets:
        if waiting.pop(ticket.pk, None) is None:
            continue
        games = [catalog.games()[game] for game in ticket.games if game in catalog.games()]
        rng.shuffle(games)
        options = [(game, _company(ticket, game, waiting)) for game in games]
        options.sort(key=lambda option: (len(option[1]) < option[0].seats, -len(option[1])))
        for game, company in options:
            missing = game.seats - len(company)
            fillers = _fillers(ticket, game, house, rng)[:missing] if now >= ticket.house_at else []
            if len(fillers) == missing:
                groups.append(Group(game, company, fillers))
                for other in company[1:]:
                    del waiting[other.pk]
                break
        else:
            waiting[ticket.pk] = ticket
    return groups


def _company(ticket: Ticket, game: Game, waiting: dict[int, Ticket]) -> list[Ticket]:
    company = {ticket.player_id: ticket}
    for other in () if ticket.opponent_id else waiting.values():
        if len(company) == game.seats:
            break
        if game.id in other.games and not other.opponent_id:
            company.setdefault(other.player_id, other)
    return list(company.values())


def _fillers(
    ticket: Ticket, game: Game, house: Sequence[Player], rng: random.Random
) -> list[Player]:
    """The opponent asked for, or else hosted models; then bots."""
    able = [player for player in house if can_play(player, game)]
    bots = [bot for bot in able if bot.policy == FILLER_POLICY and bot.pk != ticket.opponent_id]
    if ticket.opponent_id:
        chosen = [player for player in able if player.pk == ticket.opponent_id]
        return chosen + bots if chosen else []
    models = [player for player in able if player.kind == Kind.HOSTED]
    return rng.sample(models, len(models)) + bots
