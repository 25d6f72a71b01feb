"""Keeping hosted models in the queue, for as long as their limits and budgets leave room."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import Count, Model
from django.utils import timezone

from agents import judges
from agents.hosting import budget
from agents.models import Endpoint, Kind, Player
from arena_games import catalog
from arena_games.game import Game
from arena_lib import sql
from leaderboard.models import OPEN, Ladder, open_ladder
from matches.matchmaking import queue, shares
from matches.models import Match, Seat, Ticket

RECHECK_SECONDS = 3
"""How long a model keeps its ticket unchecked, while its settings and matches are the same.

It is half of a ticket's lease, which each check renews.
"""

_checked: dict[int, tuple[float, object]] = {}
"""For each model, when it was last checked, and its state then."""


def matches_in_progress(player: Player) -> int:
    """Count the open matches of the player in all its versions, which share its limits."""
    return Match.objects.open().filter(seats__player__in=Player.objects.versions_of(player)).count()


def known_games(ids: Sequence[str]) -> list[Game]:
    """Return the games with these ids, skipping any whose plug-in has since been removed."""
    return [catalog.games()[game] for game in ids if game in catalog.games()]


def games_of(player: Player, ladder: Ladder) -> list[Game]:
    """Return the games that the model queues for on this ladder."""
    chosen = known_games(player.games) or known_games(catalog.BALANCED_SUBSET)
    return [
        game
        for game in chosen
        if (not ladder.games or game.id in ladder.games) and not judges.is_barred(player, game)
    ]


def has_room(endpoint: Endpoint) -> bool:
    """Return whether the model may start another match.

    With a budget, it plays one at a time until its cost is known.
    """
    if not shares.may_host_another(endpoint.player):
        return False
    if endpoint.matches_at_once is None and endpoint.daily_budget is None:
        return True
    playing = matches_in_progress(endpoint.player)
    if playing >= (endpoint.matches_at_once or playing + 1):
        return False
    if playing and endpoint.daily_budget is not None and not endpoint.player.result_set.exists():
        return False
    return budget.affords(endpoint, playing + 1)


def claim_room(models: Sequence[Player]) -> bool:
    """Lock house models that are about to fill seats, and check that they still may."""
    list(Endpoint.objects.select_for_update().filter(player__in=models).order_by("pk"))
    if Player.objects.active().filter(pk__in=[model.pk for model in models]).count() < len(models):
        return False  # One was retired, paused or banned since it was loaded.
    if not all(has_room(model.endpoint) for model in models):
        return False
    # The match uses up the capacity that its ticket was holding.
    Ticket.objects.filter(player__in=models, match=None).delete()
    return True


def keep_tickets() -> None:
    """Create, renew or delete each hosted model's ticket.

    The operator's models queue only if told to or given a budget by name. Otherwise they only
    fill seats.
    """
    hosted = Player.objects.active().filter(kind=Kind.HOSTED, endpoint__isnull=False)
    willing = [
        model
        for model in hosted.select_related("endpoint")
        if model.owner_id or model.endpoint.queues or model.endpoint.has_chosen_budget
    ]
    if not willing:
        return
    seats = Seat.objects.filter(player__in=willing, ended_at=None, match__ended_at=None)
    playing = dict(seats.order_by().values_list("player").annotate(Count("id")))
    waiting = Ticket.objects.filter(player__in=willing, match=None)
    held, now = dict(waiting.values_list("player", "pk")), time.monotonic()
    for model in willing:
        count = playing.get(model.pk, 0)
        if model.pk not in held and count >= (model.endpoint.matches_at_once or math.inf):
            continue
        state = (count, held.get(model.pk), _column_values(model), _column_values(model.endpoint))
        checked_at, checked_state = _checked.get(model.pk, (0, None))
        if model.pk in held and state == checked_state and now < checked_at + RECHECK_SECONDS:
            continue
        with transaction.atomic():
            if Endpoint.objects.select_for_update(skip_locked=True).filter(pk=model.pk).first():
                _keep_ticket(model)
                _checked[model.pk] = now, state
    for gone in _checked.keys() - {model.pk for model in willing}:
        del _checked[gone]


def _column_values(row: Model) -> list[object]:
    return [getattr(row, name) for name in sql.columns(type(row))]


def _keep_ticket(player: Player) -> None:
    # Lock the ticket first, so that it cannot become a match after the matches have been counted.
    held = Ticket.objects.select_for_update().filter(player=player, match=None).first()
    if not has_room(player.endpoint):
        if held:
            held.delete()
    elif held:
        ladder = open_ladder() if held.ladder_id == OPEN else held.ladder
        held.games = [game.id for game in games_of(player, ladder)]
        held.expires_at = timezone.now() + queue.TICKET_LEASE
        held.save(update_fields=["games", "expires_at"])
    else:
        with suppress(queue.QueueRefusedError):
            queue.enqueue(player, games_of(player, open_ladder()))
