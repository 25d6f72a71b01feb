"""Google's Gemini API."""

import re
from collections.abc import Iterable, Sequence

import httpx2
from google import genai
from google.genai import types

from agents.providers.apis import UNFINISHED, Answer, Json, count, system_apart
from agents.providers.outcomes import Usage
from agents.providers.settings import ModelSettings
from arena_games.prompts import ChatMessage

NAME = "an answer of Gemini's API"


def headers(key: str) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def body(settings: ModelSettings, messages: Sequence[ChatMessage]) -> Json:
    system, turns = system_apart(messages)
    return {
        "contents": [
            {
                "role": "model" if turn["role"] == "assistant" else "user",
                "parts": [{"text": turn["content"]}],
            }
            for turn in turns
        ],
        "systemInstruction": system and {"parts": [{"text": system}]},
        "generationConfig": {
            "temperature": settings.temperature,
            "maxOutputTokens": settings.max_tokens,
        },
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
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True)
    )
    request = {"model": settings.model, "contents": body["contents"], "config": config}
    if settings.stream:
        await anext(await client.aio.models.generate_content_stream(**request))
    else:
        await client.aio.models.generate_content(**request)


def assemble(events: Iterable[Json]) -> Json:
    whole: Json = {}
    parts, finish = list[Json](), UNFINISHED
    for event in events:
        whole |= event
        for candidate in (event.get("candidates") or [])[:1]:
            parts += _parts(candidate)
            finish = candidate.get("finishReason") or finish
    return whole | {"candidates": [{"content": {"parts": parts}, "finishReason": finish}]}


def usage(answer: Json) -> Usage:
    counts = answer.get("usageMetadata")
    if (read := count(counts, "promptTokenCount")) is None:
        return Usage()
    written = sum(
        count(counts, name) or 0 for name in ("candidatesTokenCount", "thoughtsTokenCount")
    )
    return Usage(read, written, count(counts, "cachedContentTokenCount") or 0)


def read(answer: Json) -> Answer:
    if blocked := (answer.get("promptFeedback") or {}).get("blockReason"):
        return Answer("", "", f"content_filter: {blocked}")
    candidate = answer["candidates"][0]
    parts = _parts(candidate)
    return Answer(
        "".join(part.get("text", "") for part in parts if not part.get("thought")),
        "".join(part.get("text", "") for part in parts if part.get("thought")),
        candidate.get("finishReason") or "",
    )


def _parts(candidate: Json) -> list[Json]:
    return list((candidate.get("content") or {}).get("parts") or [])
