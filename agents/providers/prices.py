"""What a call costs: by the owner's own prices, or else by the table of `genai-prices`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from agents.providers.outcomes import Usage

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

_MAKERS = {"openai", "anthropic", "google", "x-ai"}
_OPEN_WEIGHTS = ("gpt-oss", "gemma")
_SAMPLE_TOKENS = 1_000
_LONGEST_CALL = timedelta(hours=1)


@dataclass(frozen=True)
class Listing:
    """A model's entry in the table, with the options of its requests that change the price."""

    url: str
    model: str
    service_tier: str = ""
    speed: str = ""
    caches_for_an_hour: bool = False

    def price(self, usage: Usage, at: datetime) -> "PriceCalculation":
        """Price a call. The tier and speed that the provider reports outrank those asked for."""
        import genai_prices

        read = usage.prompt_tokens or 0
        cached = min(usage.cache_read_tokens, read)
        stored = min(usage.cache_write_tokens, read - cached)
        counts = genai_prices.Usage(
            input_tokens=read,
            output_tokens=usage.completion_tokens or 0,
            cache_read_tokens=cached,
            cache_write_tokens=stored,
            cache_write_1h_tokens=min(usage.hour_cache_write_tokens, stored),
        )
        context = {
            "service_tier": usage.service_tier or self.service_tier,
            "speed": usage.speed or self.speed,
        }
        entry = _entry(self.url, self.model)
        assert entry is not None
        return entry.model.calc_price(
            counts, entry.provider, genai_request_timestamp=at, price_context=context
        )


@dataclass(frozen=True)
class Prices:
    """The present prices, in USD a million tokens."""

    input: float
    output: float
    listed: Listing | None = None
    """The price table's entry, if both prices came from it.

    It also has the rates for cached and for long prompts.
    """

    @property
    def free(self) -> bool:
        return not (self.input or self.output)

    def cost(self, usage: Usage) -> float:
        if self.listed:
            return float(self.listed.price(usage, now()).total_price)
        read, written = usage.prompt_tokens or 0, usage.completion_tokens or 0
        return (read * self.input + written * self.output) / 10**6

    def highest_cost(self, read: int, written: int) -> float:
        """Return the most that so many tokens could cost in a call that starts now.

        The whole prompt may be written to a cache, and the price may rise before the call ends.
        """
        plain = Usage(read, written)
        if self.listed is None:
            return self.cost(plain)
        for_an_hour = read if self.listed.caches_for_an_hour else 0
        cached = replace(plain, cache_write_tokens=read, hour_cache_write_tokens=for_an_hour)
        return max(
            float(self.listed.price(usage, at).total_price)
            for usage in (plain, cached)
            for at in (now(), now() + _LONGEST_CALL)
        )


def now() -> datetime:
    """Return the present minute. Some prices change by the hour, or on a date."""
    return datetime.now(UTC).replace(second=0, microsecond=0)


def find(
    url: str,
    model: str,
    input_price: float | None,
    output_price: float | None,
    params: Mapping[str, Any] = {},
) -> Prices | None:
    if input_price is not None and output_price is not None:
        return Prices(input_price, output_price)
    if _entry(url, model) is None:
        return None
    cache = params.get("cache_control")
    listed = Listing(
        url,
        model,
        str(params.get("service_tier") or params.get("serviceTier") or "").lower(),
        str(params.get("speed") or "").lower(),
        isinstance(cache, dict) and cache.get("ttl") == "1h",
    )
    listed_input, listed_output = _rates(listed, now())
    return Prices(
        listed_input if input_price is None else input_price,
        listed_output if output_price is None else output_price,
        listed if input_price is None and output_price is None else None,
    )


@lru_cache(1024)
def _rates(listed: Listing, at: datetime) -> tuple[float, float]:
    sample = listed.price(Usage(_SAMPLE_TOKENS, _SAMPLE_TOKENS), at)
    scale = 10**6 // _SAMPLE_TOKENS
    return float(sample.input_price * scale), float(sample.output_price * scale)


@lru_cache(1024)
def _entry(url: str, model: str) -> "PriceCalculation | None":
    """Find a model in the table. Only the result's model and provider stay true over time."""
    import genai_prices  # Slow to import, and a site without hosted models never needs it.

    sample = genai_prices.Usage(input_tokens=_SAMPLE_TOKENS, output_tokens=_SAMPLE_TOKENS)
    with suppress(LookupError):
        return genai_prices.calc_price(sample, model, provider_api_url=url)
    # At an unknown address, a model that only its maker can run is behind a gateway. Any other
    # may be running on the owner's machine, for nothing.
    with suppress(LookupError):
        listed = genai_prices.calc_price(sample, model)
        if listed.provider.id in _MAKERS and not model.lower().startswith(_OPEN_WEIGHTS):
            return listed
    return None
