"""What a budget counts for a call: the most that it could cost, and then what it did cost."""

from django.db.models.functions import Coalesce

from agents import queries
from agents.models import DEFAULT_TOKEN_LIMIT, Call, Endpoint
from agents.providers.outcomes import Completion, Usage
from agents.providers.prices import Prices

ASSUMED_PRICES = Prices(5, 25)
"""An expensive model's prices, which a budget uses for a model whose prices are unknown."""
CHARGE = Coalesce("cost", "assumed_cost")
"""What a budget counts for a call."""
MARGIN = 1.5

_CHARACTERS_A_TOKEN = 2
"""The ratio used to estimate tokens for a call that reports no usage and has no prices."""
_FRAMING_TOKENS = 100
"""The tokens that a chat template adds to the text of the messages."""
_CALLS_FOR_OVERRUN = 100


def most_it_can_cost(endpoint: Endpoint, prompt: str) -> float | None:
    """Return a call's highest cost, or None if the model lacks prices or a token limit."""
    if endpoint.settings.prices is None or endpoint.settings.token_limit is None:
        return None
    return highest_charge(endpoint, prompt)


def highest_charge(endpoint: Endpoint, prompt: str) -> float:
    """Return the most that a budget could count for a call that sends this text."""
    return highest_price(endpoint, prompt) + _room_for_overrun(endpoint)


def highest_price(endpoint: Endpoint, prompt: str) -> float:
    """Return a call's highest cost if the provider keeps to its prices and the token limit."""
    size = len(prompt.encode(errors="replace")) + _FRAMING_TOKENS  # A token has at least a byte.
    return prices_of(endpoint).highest_cost(size, _token_limit(endpoint))


def hold_room(endpoint: Endpoint, prompt: str, call: Call) -> float:
    """Set a call's cost to its highest possible charge before it is made, and return that."""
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


def prices_of(endpoint: Endpoint) -> Prices:
    return endpoint.settings.prices or ASSUMED_PRICES


def _token_limit(endpoint: Endpoint) -> int:
    return endpoint.settings.token_limit or DEFAULT_TOKEN_LIMIT


def _room_for_overrun(endpoint: Endpoint) -> float:
    """Return what to reserve beyond the highest price, for a model that has cost more than that.

    Some providers do not hold reasoning to the token limit, or charge more than their prices.
    """
    if endpoint.player.pk is None:
        return 0
    prices = prices_of(endpoint)
    highest = queries.highest_recent_charge(
        endpoint.player, _CALLS_FOR_OVERRUN, prices.input / 10**6
    )
    allowed = _token_limit(endpoint) * prices.output / 10**6
    return MARGIN * highest - allowed if highest > allowed * 1.001 else 0
