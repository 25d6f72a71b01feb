"""A hosted model's daily budget. Each call reserves the most that it could cost, then settles."""

import math
from collections.abc import Collection
from datetime import datetime
from statistics import fmean

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from agents.models import DEFAULT_TOKEN_LIMIT, Call, Endpoint, Player
from agents.providers.outcomes import Completion, Usage
from agents.providers.prices import Prices
from arena_games import catalog
from arena_lib import sql

ASSUMED_PRICES = Prices(5, 25)
"""Those of a dear model. A budget counts by them where no prices are known."""
CHARGE = Coalesce("cost", "assumed_cost")
"""What a budget counts for a call."""

_CHARACTERS_A_TOKEN = 2
"""For a call that reports no usage and has no prices."""
_FRAMING_TOKENS = 100
"""What a chat template adds to the text of the messages."""
_TYPICAL_PROMPT = " " * 8_000
_TYPICAL_PROMPT_TOKENS = 2_000
_TURNS_A_SEAT = {"short": 12, "medium": 30, "long": 60}
"""By a game's length. With the margin, it covers a match between bots in most games."""
_RECENT_CALLS = 500
_CALLS_FOR_OVERRUN = 100
_MARGIN = 1.5
_MOST_SET_ASIDE = 1 / 5
"""Of the budget of an operator's model that waits for visitors. It loses nothing by running out."""
_SHARE_FOR_SPEECH = 0.05


def most_it_can_cost(endpoint: Endpoint, prompt: str) -> float | None:
    """Return a call's highest cost, or None if the model lacks prices or a token limit."""
    if endpoint.settings.prices is None or endpoint.settings.token_limit is None:
        return None
    return highest_charge(endpoint, prompt)


def highest_charge(endpoint: Endpoint, prompt: str) -> float:
    """Return the most that a daily budget could count for a call that sends this text.

    No tokeniser makes more than one token of a byte.
    """
    limit = endpoint.settings.token_limit or DEFAULT_TOKEN_LIMIT
    size = len(prompt.encode(errors="replace")) + _FRAMING_TOKENS
    return _prices(endpoint).highest_cost(size, limit) + _room_for_overrun(endpoint, limit)


def hold_room(endpoint: Endpoint, prompt: str, call: Call) -> float:
    """Give a call that is about to be made under a budget its highest charge, and return that."""
    charge = highest_charge(endpoint, prompt)
    if endpoint.settings.prices:
        call.cost = charge
    else:
        call.assumed_cost = charge
    return charge


def assumed_cost(prompt: str, completion: Completion) -> float:
    """Return what a budget counts for an answered call to a model that has no prices."""
    read, written = completion.prompt_tokens, completion.completion_tokens
    if read is None or written is None:
        read = len(prompt) // _CHARACTERS_A_TOKEN
        written = len(completion.text + completion.reasoning) // _CHARACTERS_A_TOKEN
    return ASSUMED_PRICES.cost(Usage(read, written))


def _prices(endpoint: Endpoint) -> Prices:
    return endpoint.settings.prices or ASSUMED_PRICES


def _room_for_overrun(endpoint: Endpoint, limit: int) -> float:
    """Some providers do not hold reasoning to the token limit, or charge more than its prices.

    Once a model has been seen to, each of its calls reserves more than its dearest recent one.
    """
    if endpoint.player.pk is None:
        return 0
    charged = calls_of(endpoint.player).annotate(charge=CHARGE)
    reported = charged.filter(prompt_tokens__isnull=False, charge__gt=0)
    recent = reported.exclude(completion_tokens=None).order_by("-started_at")[:_CALLS_FOR_OVERRUN]
    prices = _prices(endpoint)
    dearest = max(
        (
            (cost or 0) - (read or 0) * prices.input / 10**6
            for cost, read in recent.values_list("charge", "prompt_tokens")
        ),
        default=0,
    )
    allowed = limit * prices.output / 10**6
    return _MARGIN * dearest - allowed if dearest > allowed * 1.001 else 0


def calls_of(player: Player) -> QuerySet[Call]:
    return Call.objects.filter(lineage=player.lineage)


def start_of_today() -> datetime:
    return timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)


def calls_today(lineage: int) -> QuerySet[Call]:
    return Call.objects.filter(lineage=lineage, started_at__gte=start_of_today())


def total_charge(calls: QuerySet[Call]) -> float:
    return calls.aggregate(total=Sum(CHARGE))["total"] or 0.0


def spent_today(player: Player) -> float:
    return total_charge(calls_today(player.lineage))


def reserve(endpoint: Endpoint, prompt: str, call: Call) -> bool:
    """Store the call at its highest possible cost, unless that would pass the budget."""
    player, cap = endpoint.player, endpoint.daily_budget
    call.player, call.lineage = player, player.lineage
    if cap is None or call.match_id in (endpoint.matches_before_budget or ()):
        call.cost = most_it_can_cost(endpoint, prompt)
        if player.pk is not None:
            sql.insert(call)
        return True
    charge = hold_room(endpoint, prompt, call)
    if player.pk is None:  # It is being tried before it is saved, so it has spent nothing.
        return charge <= cap
    with transaction.atomic():
        Player.objects.select_for_update(no_key=True).get(pk=player.lineage)
        if spent_today(player) + charge > cap:
            return False
        sql.insert(call)
    return True


def set_aside_for_a_match(endpoint: Endpoint) -> float:
    """The dearest match that it is likely to play, with a margin and room to reserve a call."""
    own = calls_of(endpoint.player).filter(player=endpoint.player).order_by("-started_at")
    recent = list(own.values_list("match_id", CHARGE, "error")[:_RECENT_CALLS])
    matches: dict[int, float] = {}
    for match, cost, _ in recent:
        if match is not None:
            matches[match] = matches.get(match, 0) + (cost or 0)
    usual_call = one_call = highest_charge(endpoint, endpoint.system_prompt + _TYPICAL_PROMPT)
    if answered := [cost for _, cost, error in recent if cost is not None and not error]:
        # So far it may have answered only a check, whose prompt is shorter than most.
        longer_prompt = _prices(endpoint).cost(Usage(_TYPICAL_PROMPT_TOKENS, 0))
        usual_call = min(one_call, fmean(answered) + longer_prompt)
    untried = _turns_in_untried_games(endpoint.player, matches.keys()) * usual_call
    likely = _MARGIN * max([untried, *matches.values()]) + one_call
    if endpoint.player.is_operators and endpoint.daily_budget and not endpoint.queues:
        # Otherwise one visitor's long match would keep the model from everybody else for good.
        return max(one_call, min(likely, _MOST_SET_ASIDE * endpoint.daily_budget))
    return likely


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
    whole, least = (highest_charge(endpoint, text) for text in (prompt, without_speech))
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
