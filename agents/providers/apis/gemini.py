"""Google's Gemini API."""

import re
from collections.abc import Iterable

import httpx2
from google import genai
from google.genai import types

from agents.providers.apis import DONE, UNFINISHED, Answer, Json, count, label, merged, system_apart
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


async def send(settings: ModelSettings, body: Json, http: httpx2.AsyncClient) -> None:
    root, _, version = settings.url.rpartition("/")
    if not re.fullmatch(r"v\d\w*", version):
        root, version = settings.url, "v1beta"
    options = types.HttpOptions(
        base_url=root,
        api_version=version,
        extra_body={key: value for key, value in body.items() if key != "contents"},
        retry_options=types.HttpRetryOptions(attempts=1),
        httpx_async_client=http,
        # Never used. Without it the SDK would build one from the operator's environment.
        httpx_client=httpx2.Client(transport=httpx2.BaseTransport()),
    )
    client = genai.Client(vertexai=False, api_key="-", http_options=options)
    config = types.GenerateContentConfig(
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        automatic_continuation=False,  # It would make requests that no budget knows of.
    )
    request = {"model": settings.model, "contents": body["contents"], "config": config}
    if settings.stream:
        await anext(await client.aio.models.generate_content_stream(**request))
    else:
        await client.aio.models.generate_content(**request)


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
