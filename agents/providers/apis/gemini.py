"""Google's Gemini API."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from agents.providers.apis.contract import (
    DONE,
    UNFINISHED,
    Answer,
    Json,
    count,
    label,
    merged,
    system_apart,
)
from agents.providers.outcomes import Usage
from agents.providers.requests import TOOL_DESCRIPTION, TOOL_NAME, Request
from agents.providers.settings import ModelSettings
from arena_games.replies.tool_calls import ToolCall

NAME = "an answer of Gemini's API"


def headers(key: str) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def body(settings: ModelSettings, request: Request) -> Json:
    system, turns = system_apart(request.messages)
    plain = {
        "contents": [
            {
                "role": "model" if turn["role"] == "assistant" else "user",
                "parts": [{"text": turn["content"]}],
            }
            for turn in turns
        ],
        "systemInstruction": {"parts": [{"text": system}]} if system else None,
        "generationConfig": {
            "temperature": settings.temperature,
            "maxOutputTokens": settings.max_tokens,
        },
        "continuationToken": request.continuation or None,
    }
    return merged(plain, _answer_format(settings, request))


def _answer_format(settings: ModelSettings, request: Request) -> Json:
    if request.schema is None:
        return {}
    if settings.answer_format == "json":
        config = {"responseMimeType": "application/json", "responseJsonSchema": request.schema}
        return {"generationConfig": config}
    function = {"name": TOOL_NAME, "description": TOOL_DESCRIPTION}
    return {
        "tools": [{"functionDeclarations": [function | {"parametersJsonSchema": request.schema}]}],
        "toolConfig": {"functionCallingConfig": {"mode": "ANY"}},
    }


def url(settings: ModelSettings) -> str:
    base = settings.url if re.search(r"/v\d\w*$", settings.url) else f"{settings.url}/v1beta"
    kind = "tunedModels" if settings.model.startswith("tunedModels/") else "models"
    model = quote(settings.model.removeprefix(f"{kind}/"))
    method = "streamGenerateContent?alt=sse" if settings.stream else "generateContent"
    return f"{base}/{kind}/{model}:{method}"


def assemble(events: Iterable[Json]) -> Json:
    whole: Json = {}
    parts, finish, token = list[Json](), UNFINISHED, None
    for event in events:
        whole |= event
        if event.get("type") == DONE and finish == UNFINISHED:
            finish = ""
        for candidate in (event.get("candidates") or [])[:1]:
            parts += _parts(candidate)
            finish = candidate.get("finishReason") or finish
            token = candidate.get("continuationToken") or token
    joined = {"content": {"parts": parts}, "finishReason": finish, "continuationToken": token}
    return whole | {"candidates": [joined]}


def usage(answer: Json) -> Usage:
    counts = answer.get("usageMetadata")
    if (read := count(counts, "promptTokenCount")) is None:
        return Usage()
    written = sum(
        count(counts, name) or 0 for name in ("candidatesTokenCount", "thoughtsTokenCount")
    )
    cached = count(counts, "cachedContentTokenCount") or 0
    return Usage(read, written, cached, service_tier=label(counts, "serviceTier"))


def read(answer: Json) -> Answer:
    if blocked := (answer.get("promptFeedback") or {}).get("blockReason"):
        return Answer("", "", f"content_filter: {blocked}")
    candidate = answer["candidates"][0]
    parts, token = _parts(candidate), candidate.get("continuationToken") or ""
    finish = candidate.get("finishReason") or ("CONTINUATION" if token else "")
    calls = [part["functionCall"] for part in parts if part.get("functionCall")]
    return Answer(
        "".join(part.get("text", "") for part in parts if not part.get("thought")),
        "".join(part.get("text", "") for part in parts if part.get("thought")),
        finish,
        [ToolCall(str(call.get("name")), call.get("args")) for call in calls],
        str(token) if finish == "CONTINUATION" else "",
    )


def _parts(candidate: Json) -> list[Json]:
    return list((candidate.get("content") or {}).get("parts") or [])
