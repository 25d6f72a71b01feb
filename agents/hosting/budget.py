"""A hosted model's daily budget. Each call reserves the most that it could cost, then settles."""

import math
from collections.abc import Collection
from statistics import fmean

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from agents.models import Call, Endpoint, Player
from arena_games import catalog
from arena_lib import sql

_FRAMING_TOKENS = 100
"""What a chat template adds to the text of the messages."""
_TYPICAL_PROMPT = " " * 8_000
_TYPICAL_PROMPT_TOKENS = 2_000
_TURNS_A_SEAT = {"short": 12, "medium": 30, "long": 60}
"""By a game's length. With the margin, it covers a match between bots in most games."""
_RECENT_CALLS = 500
_CALLS_FOR_OVERRUN = 100
_MARGIN = 1.5
_SHARE_FOR_SPEECH = 0.05


def most_it_can_cost(endpoint: Endpoint, prompt: str) -> float | None:
    """For all the text that is sent. No tokeniser makes more than one token of a byte."""
    limit, size = endpoint.settings.token_limit, len(prompt.encode(errors="replace"))
    most = None if limit is None else endpoint.cost(size + _FRAMING_TOKENS, limit)
    return None if most is None else most + _room_for_overrun(endpoint, limit or 0)


def _room_for_overrun(endpoint: Endpoint, limit: int) -> float:
    """Some providers do not hold reasoning to the token limit, or charge more than its prices.

    Once a model has been seen to, each of its calls reserves more than its dearest recent one.
    """
    if endpoint.player.pk is None:
        return 0
    reported = calls_of(endpoint.player).filter(prompt_tokens__isnull=False, cost__gt=0)
    recent = reported.exclude(completion_tokens=None).order_by("-started_at")[:_CALLS_FOR_OVERRUN]
    prices = endpoint.settings.prices
    assert prices is not None
    dearest = max(
        (
            (cost or 0) - (read or 0) * prices.input / 10**6
            for cost, read in recent.values_list("cost", "prompt_tokens")
        ),
        default=0,
    )
    allowed = limit * prices.output / 10**6
    return _MARGIN * dearest - allowed if dearest > allowed * 1.001 else 0


def calls_of(player: Player) -> QuerySet[Call]:
    return Call.objects.filter(lineage=player.lineage)


def spent_today(player: Player) -> float:
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    today = calls_of(player).filter(started_at__gte=midnight)
    return today.aggregate(total=Sum("cost"))["total"] or 0.0


def reserve(endpoint: Endpoint, prompt: str, call: Call) -> bool:
    """Store the call at its highest possible cost, unless that would pass the budget."""
    player = endpoint.player
    call.player, call.lineage = player, player.lineage
    call.cost = most_it_can_cost(endpoint, prompt)
    if player.pk is None:  # It is being tried before it is saved, so it has spent nothing.
        return endpoint.daily_budget is None or (call.cost or 0) <= endpoint.daily_budget
    if endpoint.daily_budget is None:
        sql.insert(call)
        return True
    with transaction.atomic():
        Player.objects.select_for_update(no_key=True).get(pk=player.lineage)
        if spent_today(player) + (call.cost or 0) > endpoint.daily_budget:
            return False
        sql.insert(call)
    return True


def set_aside_for_a_match(endpoint: Endpoint) -> float:
    """The dearest match that it is likely to play, with a margin and room to reserve a call."""
    own = calls_of(endpoint.player).filter(player=endpoint.player).order_by("-started_at")
    recent = list(own.values_list("match_id", "cost", "error")[:_RECENT_CALLS])
    matches: dict[int, float] = {}
    for match, cost, _ in recent:
        if match is not None:
            matches[match] = matches.get(match, 0) + (cost or 0)
    one_call = most_it_can_cost(endpoint, endpoint.system_prompt + _TYPICAL_PROMPT) or 0
    usual_call = one_call
    if answered := [cost for _, cost, error in recent if cost is not None and not error]:
        # So far it may have answered only a check, whose prompt is shorter than most.
        longer_prompt = endpoint.cost(_TYPICAL_PROMPT_TOKENS, 0) or 0
        usual_call = min(one_call, fmean(answered) + longer_prompt)
    untried = _turns_in_untried_games(endpoint.player, matches.keys()) * usual_call
    return _MARGIN * max([untried, *matches.values()]) + one_call


def _turns_in_untried_games(player: Player, recent_matches: Collection[int]) -> int:
    """A seat's turns in the longest of its games that it has not lately played to a proper end.

    The operator's models need no such guess: a bot takes over their seat, and they lose nothing.
    """
    if player.is_operators:
        return 0
    whole = player.result_set.filter(match_id__in=recent_matches, at_fault=False, witnessed=False)
    untried = set(player.games or catalog.BALANCED_SUBSET) - {*whole.values_list("game", flat=True)}
    games = catalog.games()
    return max((_TURNS_A_SEAT[games[game].length] for game in untried & games.keys()), default=0)


def affords_speech(endpoint: Endpoint, prompt: str, without_speech: str) -> bool:
    """In one call, others' speech may cost only a small share of what is left today."""
    if endpoint.daily_budget is None:
        return True
    whole, least = (most_it_can_cost(endpoint, text) or 0 for text in (prompt, without_speech))
    left = endpoint.daily_budget - spent_today(endpoint.player)
    return whole - least <= _SHARE_FOR_SPEECH * left


def affords(endpoint: Endpoint, matches: int) -> bool:
    """Whether the rest of today's budget should see this many matches to their ends."""
    if endpoint.daily_budget is None:
        return True
    left = endpoint.daily_budget - spent_today(endpoint.player)
    return matches * set_aside_for_a_match(endpoint) <= left


def in_dollars(amount: float) -> str:
    """Write an amount rounded up to a cent, so that a budget of the amount shown is enough."""
    return f"${math.ceil(round(amount * 100, 6)) / 100:,.2f}"
