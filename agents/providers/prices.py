"""What a call costs: by the owner's own prices, or else by the table of `genai-prices`."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from agents.providers.outcomes import Usage

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

_MAKERS = {"openai", "anthropic", "google", "x-ai"}
_OPEN_WEIGHTS = ("gpt-oss", "gemma")
_SAMPLE_TOKENS = 1_000


@dataclass(frozen=True)
class Prices:
    """USD a million tokens."""

    input: float
    output: float
    listed: "PriceCalculation | None" = None
    """The table's entry, if both prices are its own. It knows cached and long prompts' rates."""

    @property
    def free(self) -> bool:
        return not (self.input or self.output)

    def cost(self, usage: Usage) -> float:
        read, written = usage.prompt_tokens or 0, usage.completion_tokens or 0
        if self.listed is None:
            return (read * self.input + written * self.output) / 10**6
        import genai_prices

        cached = min(usage.cache_read_tokens, read)
        counts = genai_prices.Usage(
            input_tokens=read,
            output_tokens=written,
            cache_read_tokens=cached,
            cache_write_tokens=min(usage.cache_write_tokens, read - cached),
        )
        return float(self.listed.model_price.calc_price(counts)["total_price"])


def find(
    url: str, model: str, input_price: float | None, output_price: float | None
) -> Prices | None:
    if input_price is not None and output_price is not None:
        return Prices(input_price, output_price)
    if (listed := _listed(url, model)) is None:
        return None
    scale = 10**6 // _SAMPLE_TOKENS
    return Prices(
        float(listed.input_price * scale) if input_price is None else input_price,
        float(listed.output_price * scale) if output_price is None else output_price,
        listed if input_price is None and output_price is None else None,
    )


@lru_cache(1024)
def _listed(url: str, model: str) -> "PriceCalculation | None":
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
