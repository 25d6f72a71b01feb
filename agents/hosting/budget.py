"""A hosted model's daily budget. What it has spent, and whether the rest covers a match."""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from statistics import fmean

from django.db.models import QuerySet
from django.utils import timezone

from agents import queries
from agents.hosting import charges
from agents.hosting.charges import CHARGE
from agents.hosting.reservations import Budget
from agents.models import Call, Endpoint, Player
from agents.providers.outcomes import Usage
from arena_games import catalog

_TYPICAL_PROMPT = " " * 8_000
_TYPICAL_PROMPT_TOKENS = 2_000
_TURNS_A_SEAT = {"short": 12, "medium": 30, "long": 60}
"""The turns that a seat takes, by a game's length.

With the margin, this covers a match between bots in most games.
"""
_RECENT_CALLS = 500
_MOST_SET_ASIDE = 1 / 5
"""The largest share of its budget that an operator's model sets aside for a visitor's match.

It applies to a model that does not queue. Such a model loses nothing by running out.
"""
_SHARE_FOR_SPEECH = 0.05


def calls_of(player: Player) -> QuerySet[Call]:
    return Call.objects.filter(lineage=player.lineage)


def start_of_today() -> datetime:
    return timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)


def calls_today(lineage: int) -> QuerySet[Call]:
    return Call.objects.filter(lineage=lineage, started_at__gte=start_of_today())


def spent_today(player: Player) -> float:
    return queries.charged(player.lineage, start_of_today())


def reserve(endpoint: Endpoint, prompt: str, call: Call) -> bool:
    """Store the call at its highest possible cost, unless that would pass the daily budget."""
    player, cap = endpoint.player, endpoint.daily_budget
    if player.pk is None:  # It is being tried before it is saved, so it has spent nothing.
        call.player, call.lineage = player, player.lineage
        if cap is None:
            call.cost = charges.most_it_can_cost(endpoint, prompt)
        return cap is None or charges.hold_room(endpoint, prompt, call) <= cap
    if call.match_id in (endpoint.matches_before_budget or ()):
        cap = None
    lock = partial(queries.lock_player, player.lineage)
    return Budget(player.lineage, cap, lock, start_of_today()).reserve(endpoint, prompt, call)


def set_aside_for_a_match(endpoint: Endpoint) -> float:
    """Return how much of the budget to set aside for one match, in USD.

    That is the cost of the dearest match that the model is likely to play, with a margin and room
    to reserve a call.
    """
    own = calls_of(endpoint.player).filter(player=endpoint.player).order_by("-started_at")
    recent = list(own.values_list("match_id", CHARGE, "error")[:_RECENT_CALLS])
    matches: dict[int, float] = {}
    for match, cost, _ in recent:
        if match is not None:
            matches[match] = matches.get(match, 0) + (cost or 0)
    usual_call = one_call = charges.highest_charge(
        endpoint, endpoint.system_prompt + _TYPICAL_PROMPT
    )
    if answered := [cost for _, cost, error in recent if cost is not None and not error]:
        # So far it may have answered only a check, whose prompt is shorter than most.
        longer_prompt = charges.prices_of(endpoint).cost(Usage(_TYPICAL_PROMPT_TOKENS, 0))
        usual_call = min(one_call, fmean(answered) + longer_prompt)
    untried = _turns_in_untried_games(endpoint.player, matches.keys()) * usual_call
    likely = charges.MARGIN * max([untried, *matches.values()]) + one_call
    if endpoint.player.is_operators and endpoint.daily_budget and not endpoint.queues:
        # Otherwise one visitor's long match would keep the model from everybody else for good.
        return max(one_call, min(likely, _MOST_SET_ASIDE * endpoint.daily_budget))
    return likely


def _turns_in_untried_games(player: Player, recent_matches: Collection[int]) -> int:
    """Return a seat's turns in the longest of the player's games that it has not lately finished.

    The operator's models need no such guess: a bot takes over their seat, and they lose nothing.
    """
    if player.is_operators:
        return 0
    whole = player.result_set.filter(match_id__in=recent_matches, at_fault=False, witnessed=False)
    untried = set(player.games or catalog.BALANCED_SUBSET) - {*whole.values_list("game", flat=True)}
    games = catalog.games()
    return max((_TURNS_A_SEAT[games[game].length] for game in untried & games.keys()), default=0)


def affords_speech(endpoint: Endpoint, prompt: str, without_speech: str) -> bool:
    """Return whether others' speech in a prompt costs only a small share of the budget left."""
    if endpoint.daily_budget is None:
        return True
    whole, least = (charges.highest_price(endpoint, text) for text in (prompt, without_speech))
    left = endpoint.daily_budget - spent_today(endpoint.player)
    return whole - least <= _SHARE_FOR_SPEECH * left


def affords(endpoint: Endpoint, matches: int) -> bool:
    """Return whether the rest of today's budget should cover this many whole matches."""
    if endpoint.daily_budget is None:
        return True
    left = endpoint.daily_budget - spent_today(endpoint.player)
    return matches * set_aside_for_a_match(endpoint) <= left
