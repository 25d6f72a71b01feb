"""How much of a daily budget one visitor's matches may use: a hosted model's, or the judges'.

A visitor is an account, or a player that has none, with all the players that were made from the
same address. Forks in which no person takes a seat count together as one more visitor.
"""

from collections.abc import Iterable, Sequence

from django.conf import settings
from django.db.models import Max, Q, QuerySet, Sum

from agents import judges
from agents.hosting import budget, charges
from agents.hosting.reservations import total_charge
from agents.judges import judged_games
from agents.models import Call, Endpoint, Kind, Player
from arena_games.game import Game
from matches.models import Fork, Match, Matches, Seat

SHARE = 1 / 4
"""The fraction of a daily budget after which a visitor starts no more matches that use it."""
MOST = 3 / 4
"""The fraction after which a bot plays on for the operator's model in that visitor's matches."""

Visitor = Player | None
"""The player whose share is charged. None stands for the forks in which no person takes a seat."""


def refusal(models: Iterable[Player], visitors: Sequence[Visitor], game: Game) -> str:
    """Return why these visitors may not start a match that the models or the judges pay for."""
    of_models = (model_refusal(model, visitor) for model in models for visitor in visitors)
    of_judges = (judges_refusal(game, visitor) for visitor in visitors)
    return next(filter(None, of_models), "") or next(filter(None, of_judges), "")


def model_refusal(model: Player, visitor: Visitor) -> str:
    if model.kind != Kind.HOSTED or model.endpoint.daily_budget is None:
        return ""
    if _is_exempt(visitor, model.owner_id):
        return ""
    used = total_charge(_calls_for(visitor, model.lineage))
    together = _open_matches(visitor).filter(seats__player__in=Player.objects.versions_of(model))
    if playing := together.count():
        used += playing * budget.set_aside_for_a_match(model.endpoint)
    return _refusal(f"{model.name}'s", visitor, used, model.endpoint.daily_budget)


def judges_refusal(game: Game, visitor: Visitor) -> str:
    bench = judges.active_panel() if game.judged else None
    if bench is None or bench.panel.daily_budget is None or _is_exempt(visitor, None):
        return ""
    used = total_charge(_calls_for(visitor, bench.panel.lineage))
    if playing := _open_matches(visitor).filter(game__in=judged_games()).count():
        used += playing * bench.cost_of_a_match(game)
    return _refusal("the judges'", visitor, used, bench.panel.daily_budget)


def is_overdrawn(endpoint: Endpoint, match: Match) -> bool:
    """Return whether one more turn of the operator's model would take a visitor past `MOST`.

    A match that has begun may pass the visitor's share, but one long match must not use the whole
    daily budget.
    """
    model, cap = endpoint.player, endpoint.daily_budget
    if cap is None or not model.is_operators:
        return False
    players = list(Player.objects.filter(seats__match=match))
    is_fork = Fork.objects.filter(match=match).exists()
    for visitor in visitors_of_fork(players) if is_fork else players:
        if not _is_exempt(visitor, None):
            used = _calls_for(visitor, model.lineage).aggregate(
                total=Sum(charges.CHARGE), dearest=Max(charges.CHARGE)
            )
            if (used["total"] or 0) + (used["dearest"] or 0) > MOST * cap:
                return True
    return False


def visitors_of_fork(players: Iterable[Player]) -> list[Visitor]:
    """Return the visitor to charge for a fork: its person, as its models did not ask to play."""
    return [next((player for player in players if player.kind == Kind.HUMAN), None)]


def _is_exempt(visitor: Visitor, payer_id: int | None) -> bool:
    """Return whether the visitor may use the payer's budget without a limit on its share.

    The payer's own players, the operator's and staff's may. So may a competition's entries, since a
    competition has limits of its own.
    """
    if visitor is None:
        return False
    if visitor.is_operators or visitor.entered:
        return True
    return visitor.owner is not None and (visitor.owner_id == payer_id or visitor.owner.is_staff)


def _refusal(whose: str, visitor: Visitor, used: float, daily_budget: float) -> str:
    if not used or used < SHARE * daily_budget:
        return ""
    who = "Your matches" if visitor else "Forks without a person"
    return f"{who} have used their share of {whose} budget for today, which ends at 00:00 UTC."


def _calls_for(visitor: Visitor, lineage: int) -> QuerySet[Call]:
    today = Q(ended_at=None) | Q(ended_at__gte=budget.start_of_today())
    return budget.calls_today(lineage).filter(match_id__in=_match_ids(visitor, today))


def _open_matches(visitor: Visitor) -> Matches:
    return Match.objects.open().filter(pk__in=_match_ids(visitor, Q(ended_at=None)))


def _match_ids(visitor: Visitor, seats: Q) -> QuerySet[Seat, int]:
    chosen = Seat.objects.filter(seats).order_by()
    if visitor is None:
        forks = chosen.filter(match__fork__isnull=False)
        return forks.exclude(match__seats__player__kind=Kind.HUMAN).values_list("match", flat=True)
    same = Q(owner=visitor.owner_id) if visitor.owner_id else Q(pk=visitor.pk)
    if visitor.address and settings.ARENA_RATE_LIMITS:
        same |= Q(address=visitor.address)
    return chosen.filter(player__in=Player.objects.filter(same)).values_list("match", flat=True)
