"""OpenAI's chat completions, which most other providers and servers offer too."""

from collections.abc import Iterable
from typing import Any

from agents.providers.apis.contract import (
    DONE,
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

NAME = "a chat completion"
_KEPT_OF_A_STREAM = ("model", "usage", "error", "service_tier")


def headers(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def body(settings: ModelSettings, request: Request) -> Json:
    limit = None if settings.limit_in_params else settings.max_tokens
    return {
        "model": settings.model,
        "messages": list(request.messages),
        "temperature": settings.temperature,
        settings.token_parameter or "max_tokens": limit,
        **({"stream": True, "stream_options": {"include_usage": True}} if settings.stream else {}),
        **_answer_format(settings, request),
    }


def _answer_format(settings: ModelSettings, request: Request) -> Json:
    if request.schema is None:
        return {}
    named = {"name": TOOL_NAME, "strict": True}
    if settings.answer_format == "json":
        schema = named | {"schema": request.schema}
        return {"response_format": {"type": "json_schema", "json_schema": schema}}
    function = named | {"description": TOOL_DESCRIPTION, "parameters": request.schema}
    return {"tools": [{"type": "function", "function": function}], "tool_choice": "required"}


def url(settings: ModelSettings) -> str:
    return f"{settings.url}/chat/completions"


def assemble(events: Iterable[Json]) -> Json:
    whole: Json = {}
    texts, thoughts, finish, refused = list[str](), list[str](), UNFINISHED, False
    pieces: dict[object, list[Json]] = {}
    for event in events:
        whole |= {key: event[key] for key in _KEPT_OF_A_STREAM if event.get(key)}
        if event.get("type") == DONE and finish == UNFINISHED:
            finish = ""
        for choice in event.get("choices") or ():
            if not choice.get("index"):
                delta = choice.get("delta") or {}
                text, reasoning = _contents(delta)
                texts.append(text)
                thoughts.append(reasoning)
                finish = choice.get("finish_reason") or finish
                refused |= bool(delta.get("refusal"))
                for index, function in _functions(delta):
                    pieces.setdefault(index, []).append(function)
    message = {
        "content": "".join(texts),
        "reasoning": "".join(thoughts),
        "refusal": refused,
        "tool_calls": [{"function": _joined(each)} for each in pieces.values()],
    }
    return whole | {"choices": [{"message": message, "finish_reason": finish}]}


def usage(answer: Json) -> Usage:
    counts = answer.get("usage")
    read, written = count(counts, "prompt_tokens"), count(counts, "completion_tokens")
    cached = count(counts, "prompt_tokens_details", "cached_tokens") or 0
    stored = count(counts, "prompt_tokens_details", "cache_write_tokens") or 0
    if read is not None and written is not None:
        total = count(counts, "total_tokens") or 0
        # Gemini and xAI leave reasoning out of `completion_tokens`, but not out of the total.
        reasoning = count(counts, "completion_tokens_details", "reasoning_tokens") or 0
        if cached > read or (total == read + cached + written and reasoning != cached):
            read += cached  # This server counts only what it had not cached.
        written += reasoning if reasoning > written else 0
        written = max(written, total - read)
    tier = label(answer, "service_tier")
    return Usage(read, written, cached, stored, reported_cost(counts), service_tier=tier)


def read(answer: Json) -> Answer:
    choice = answer["choices"][0]
    finish = choice.get("finish_reason") or ""
    message = (choice.get("message") or {}) if finish not in ("", "stop") else choice["message"]
    calls = [
        ToolCall(str(function.get("name")), function.get("arguments"))
        for _, function in _functions(message)
    ]
    return Answer(*_contents(message), "refusal" if message.get("refusal") else finish, calls)


def _functions(message: Json) -> list[tuple[object, Json]]:
    """Return each function that a message calls, or a piece of it, with the call's index."""
    old_style = [{"function": message["function_call"]}] if message.get("function_call") else []
    calls = message.get("tool_calls") or old_style
    return [(call.get("index", call.get("id")), call.get("function") or {}) for call in calls]


def _joined(pieces: list[Json]) -> Json:
    """Join the pieces of a streamed call. Some servers send its arguments whole, as an object."""
    parts = [piece["arguments"] for piece in pieces if piece.get("arguments")]
    return {
        "name": next((piece["name"] for piece in pieces if piece.get("name")), ""),
        "arguments": parts[0] if len(parts) == 1 else "".join(parts),
    }


def _contents(message: Json) -> tuple[str, str]:
    """Return a message's text and its reasoning."""
    content = message.get("content") or ""
    reasoning = message.get("reasoning") or message.get("reasoning_content")
    if isinstance(content, list):
        thoughts = [part.get("thinking") for part in content if part.get("type") == "thinking"]
        content, reasoning = _text(content), reasoning or "".join(map(_text, thoughts))
    return "" + content, reasoning if isinstance(reasoning, str) else ""


def _text(parts: Any) -> str:
    if isinstance(parts, list):
        return "".join(part["text"] for part in parts if part.get("type") == "text")
    return str(parts or "")
