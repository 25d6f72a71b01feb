"""A hosted model's daily budget. Each call reserves the most that it could cost, then settles."""

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from agents.models import Call, Endpoint, Player

_FRAMING_TOKENS = 100
"""What a chat template adds to the text of the messages."""
_TYPICAL_PROMPT = " " * 8_000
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
    with transaction.atomic():
        if endpoint.daily_budget is not None:
            Player.objects.select_for_update(no_key=True).get(pk=player.lineage)
            if spent_today(player) + (call.cost or 0) > endpoint.daily_budget:
                return False
        call.save()
    return True


def set_aside_for_a_match(endpoint: Endpoint) -> float:
    """The dearest recent match with a margin, and room to reserve its last call."""
    recent = calls_of(endpoint.player).exclude(match_id=None).order_by("-started_at")
    costs: dict[int | None, float] = {}
    for match, cost in recent.values_list("match_id", "cost")[:_RECENT_CALLS]:
        costs[match] = costs.get(match, 0) + (cost or 0)
    one_call = most_it_can_cost(endpoint, endpoint.system_prompt + _TYPICAL_PROMPT) or 0
    return _MARGIN * max(costs.values(), default=0) + one_call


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
