"""What the module of an API provides, and the functions that such modules share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from agents.providers.outcomes import Usage
from agents.providers.requests import Request
from agents.providers.settings import ModelSettings
from arena_games.prompts import ChatMessage
from arena_games.replies.tool_calls import ToolCall

MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
UNFINISHED = "stream ended early"
"""The finish reason of a stream that gave none, and did not say that it was over."""
DONE = "[DONE]"
"""The line that ends some streams. It is passed on as an event of this type."""

Json = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    text: str
    reasoning: str
    finish_reason: str
    tool_calls: Sequence[ToolCall] = ()
    continuation: str = ""


class Api(Protocol):
    NAME: str
    """What this API's answer is called, worded to follow "The answer is not"."""

    def headers(self, key: str) -> dict[str, str]: ...

    def body(self, settings: ModelSettings, request: Request) -> Json: ...

    def url(self, settings: ModelSettings) -> str: ...

    def assemble(self, events: Iterable[Json]) -> Json:
        """Join a stream's events into one answer, shaped as if it had not been streamed."""

    def usage(self, answer: Json) -> Usage: ...

    def read(self, answer: Json) -> Answer: ...


def merged(body: Json, params: Json) -> Json:
    """Return the body with `params` merged in at every depth, without keys whose value is null."""
    both = body | params
    for key in params.keys() & body.keys():
        if isinstance(body[key], dict) and isinstance(params[key], dict):
            both[key] = merged(body[key], params[key])
    return {
        key: merged(value, {}) if isinstance(value, dict) and key not in params else value
        for key, value in both.items()
        if value is not None
    }


def system_apart(messages: Sequence[ChatMessage]) -> tuple[str | None, list[ChatMessage]]:
    system = next((each["content"] for each in messages if each["role"] == "system"), None)
    return system, [each for each in messages if each["role"] != "system"]


def count(counts: object, *path: str) -> int | None:
    """Return the token count at this path of keys, or None if it is missing or implausible."""
    for name in path:
        counts = counts.get(name) if isinstance(counts, dict) else None
    return counts if type(counts) is int and 0 <= counts < 2**29 else None


def label(fields: object, name: str) -> str:
    """Return a field that names something, such as a service tier, or nothing if it is missing."""
    value = fields.get(name) if isinstance(fields, dict) else None
    return value[:40].lower() if isinstance(value, str) else ""


def reported_cost(usage: object) -> float | None:
    """Return the cost in USD that the provider reported, as OpenRouter and xAI do, or None."""
    if not isinstance(usage, dict):
        return None
    if (ticks := _amount(usage.get("cost_in_usd_ticks"), 10**16)) is not None:
        return ticks / 10**10
    cost, details = _amount(usage.get("cost"), 10**6), usage.get("cost_details")
    if cost is not None and usage.get("is_byok") and isinstance(details, dict):
        # With the owner's own upstream key, `cost` is only OpenRouter's fee.
        cost += _amount(details.get("upstream_inference_cost"), 10**6) or 0
    return cost


def _amount(value: Any, most: float) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value <= most else None
