"""Anthropic's Messages API."""

from collections.abc import Iterable, Sequence

import anthropic
import httpx2

from agents.providers.apis import UNFINISHED, Answer, Json, count, reported_cost, system_apart
from agents.providers.outcomes import Usage
from agents.providers.settings import ModelSettings
from arena_games.prompts import ChatMessage

NAME = "a message of Anthropic's API"


def headers(key: str) -> dict[str, str]:
    return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})


def body(settings: ModelSettings, messages: Sequence[ChatMessage]) -> Json:
    system, turns = system_apart(messages)
    return {
        "model": settings.model,
        "system": system,
        "messages": turns,
        "temperature": settings.temperature,
        "max_tokens": settings.token_limit,
        "stream": settings.stream or None,
    }


async def send(settings: ModelSettings, body: Json, http: httpx2.AsyncClient) -> None:
    root = settings.url.removesuffix("/v1")  # People write this API's URL both ways.
    client = anthropic.AsyncAnthropic(
        base_url=root, api_key="-", max_retries=0, timeout=None, http_client=http
    )
    await client.post("/v1/messages", body=body, cast_to=httpx2.Response)


def assemble(events: Iterable[Json]) -> Json:
    whole: Json = {"stop_reason": UNFINISHED}
    blocks: list[Json] = []
    counts: Json = {}
    for event in events:
        match event.get("type"):
            case "message_start":
                whole["model"] = event["message"].get("model")
                # Its count of output tokens is a placeholder until the last event.
                counts = (event["message"].get("usage") or {}) | {"output_tokens": None}
            case "content_block_start":
                blocks.append(event["content_block"])
            case "content_block_delta":
                blocks.append(event["delta"])
            case "message_delta":
                whole["stop_reason"] = event["delta"].get("stop_reason") or UNFINISHED
                counts |= {k: v for k, v in (event.get("usage") or {}).items() if v is not None}
            case "error":
                whole["error"] = event["error"]
    return whole | {"content": blocks, "usage": counts}


def usage(answer: Json) -> Usage:
    counts = answer.get("usage")
    uncached = count(counts, "input_tokens")
    cached = count(counts, "cache_read_input_tokens") or 0
    stored = count(counts, "cache_creation_input_tokens") or 0
    read = None if uncached is None else uncached + cached + stored
    return Usage(read, count(counts, "output_tokens"), cached, stored, reported_cost(counts))


def read(answer: Json) -> Answer:
    return Answer(
        "".join(block.get("text", "") for block in answer["content"]),
        "".join(block.get("thinking", "") for block in answer["content"]),
        answer["stop_reason"] or "",
    )
