"""OpenAI's Responses API."""

from collections.abc import Iterable

from agents.providers.apis import chat_completions
from agents.providers.apis.contract import (
    UNFINISHED,
    Answer,
    Json,
    count,
    label,
    reported_cost,
)
from agents.providers.outcomes import Usage
from agents.providers.requests import TOOL_DESCRIPTION, TOOL_NAME, Request
from agents.providers.settings import ModelSettings
from arena_games.replies.tool_calls import ToolCall

NAME = "a response of the Responses API"

headers = chat_completions.headers


def body(settings: ModelSettings, request: Request) -> Json:
    return {
        "model": settings.model,
        "input": list(request.messages),
        "temperature": settings.temperature,
        "max_output_tokens": settings.max_tokens,
        "store": False,
        "stream": settings.stream or None,
        **_answer_format(settings, request),
    }


def _answer_format(settings: ModelSettings, request: Request) -> Json:
    if request.schema is None:
        return {}
    named = {"name": TOOL_NAME, "strict": True}
    if settings.answer_format == "json":
        return {"text": {"format": named | {"type": "json_schema", "schema": request.schema}}}
    tool = {"type": "function", "description": TOOL_DESCRIPTION, "parameters": request.schema}
    return {"tools": [named | tool], "tool_choice": "required"}


def url(settings: ModelSettings) -> str:
    return f"{settings.url}/responses"


def assemble(events: Iterable[Json]) -> Json:
    """Return the whole response, which the last event of a stream repeats."""
    for event in events:
        if event.get("type") in ("response.completed", "response.incomplete", "response.failed"):
            return dict(event["response"])
        if event.get("type") in ("error", "response.error") or event.get("error"):
            return {"error": event.get("error") or event}
    return {"status": UNFINISHED, "output": []}


def usage(answer: Json) -> Usage:
    counts = answer.get("usage")
    return Usage(
        count(counts, "input_tokens"),
        count(counts, "output_tokens"),
        count(counts, "input_tokens_details", "cached_tokens") or 0,
        count(counts, "input_tokens_details", "cache_write_tokens") or 0,
        reported_cost(counts),
        service_tier=label(answer, "service_tier"),
    )


def read(answer: Json) -> Answer:
    said, thoughts, calls = list[Json](), list[Json](), list[ToolCall]()
    for item in answer["output"]:
        if item["type"] == "reasoning":
            thoughts += item.get("content") or item.get("summary") or []
        elif item["type"] == "function_call":
            calls.append(ToolCall(str(item.get("name")), item.get("arguments")))
        elif item["type"] == "message":
            # Commentary is what a model says while it works, before its final answer.
            (thoughts if item.get("phase") == "commentary" else said).extend(item["content"])
    finish = (answer.get("incomplete_details") or {}).get("reason") or answer.get("status") or ""
    return Answer(
        "".join(part.get("text", "") for part in said),
        "\n\n".join(part.get("text", "") for part in thoughts),
        "refusal" if any(part["type"] == "refusal" for part in said) else finish,
        calls,
    )
