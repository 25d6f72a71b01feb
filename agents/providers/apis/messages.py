"""Anthropic's Messages API."""

from collections.abc import Iterable

from agents.providers.apis.contract import (
    UNFINISHED,
    Answer,
    Json,
    count,
    label,
    reported_cost,
    system_apart,
)
from agents.providers.outcomes import Usage
from agents.providers.requests import TOOL_DESCRIPTION, TOOL_NAME, Request
from agents.providers.settings import ModelSettings
from arena_games.replies.tool_calls import ToolCall

NAME = "a message of Anthropic's API"


def headers(key: str) -> dict[str, str]:
    return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})


def body(settings: ModelSettings, request: Request) -> Json:
    system, turns = system_apart(request.messages)
    return {
        "model": settings.model,
        "system": system,
        "messages": turns,
        "temperature": settings.temperature,
        "max_tokens": settings.token_limit,
        "stream": settings.stream or None,
        **_answer_format(settings, request),
    }


def _answer_format(settings: ModelSettings, request: Request) -> Json:
    if request.schema is None:
        return {}
    if settings.answer_format == "json":
        return {"output_config": {"format": {"type": "json_schema", "schema": request.schema}}}
    tool = {"name": TOOL_NAME, "description": TOOL_DESCRIPTION, "input_schema": request.schema}
    # A model that thinks cannot be forced to call a tool, so the prompt alone asks for that.
    choice = {"type": "auto", "disable_parallel_tool_use": True}
    return {"tools": [tool | {"strict": True}], "tool_choice": choice}


def url(settings: ModelSettings) -> str:
    return f"{settings.url.removesuffix('/v1')}/v1/messages"  # People write the base both ways.


def assemble(events: Iterable[Json]) -> Json:
    whole: Json = {"stop_reason": UNFINISHED}
    blocks: list[Json] = []
    counts: Json = {}
    started, arguments = dict[object, Json](), dict[object, list[str]]()
    for event in events:
        match event.get("type"):
            case "message_start":
                whole["model"] = event["message"].get("model")
                # Its count of output tokens is a placeholder until the last event.
                counts = (event["message"].get("usage") or {}) | {"output_tokens": None}
            case "content_block_start":
                blocks.append(event["content_block"])
                started[event.get("index")] = event["content_block"]
            case "content_block_delta" if "partial_json" in event["delta"]:
                arguments.setdefault(event.get("index"), []).append(event["delta"]["partial_json"])
            case "content_block_delta":
                blocks.append(event["delta"])
            case "message_delta":
                whole["stop_reason"] = event["delta"].get("stop_reason") or UNFINISHED
                counts |= {k: v for k, v in (event.get("usage") or {}).items() if v is not None}
            case "message_stop" if whole["stop_reason"] == UNFINISHED:
                whole["stop_reason"] = ""
            case "error":
                whole["error"] = event["error"]
    for index, pieces in arguments.items():
        started[index]["input"] = "".join(pieces) or started[index].get("input")
    return whole | {"content": blocks, "usage": counts}


def usage(answer: Json) -> Usage:
    counts = answer.get("usage")
    uncached = count(counts, "input_tokens")
    cached = count(counts, "cache_read_input_tokens") or 0
    stored = count(counts, "cache_creation_input_tokens") or 0
    read = None if uncached is None else uncached + cached + stored
    return Usage(
        read,
        count(counts, "output_tokens"),
        cached,
        stored,
        reported_cost(counts),
        count(counts, "cache_creation", "ephemeral_1h_input_tokens") or 0,
        label(counts, "service_tier"),
        label(counts, "speed"),
    )


def read(answer: Json) -> Answer:
    return Answer(
        "".join(block.get("text", "") for block in answer["content"]),
        "".join(block.get("thinking", "") for block in answer["content"]),
        answer["stop_reason"] or "",
        [
            ToolCall(str(block.get("name")), block.get("input"))
            for block in answer["content"]
            if block.get("type") == "tool_use"
        ],
    )
