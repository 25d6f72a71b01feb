"""OpenAI's chat completions, which most other providers and servers offer too."""

from collections.abc import Iterable, Sequence
from typing import Any

import httpx2
import openai

from agents.providers.apis import UNFINISHED, Answer, Json, count, reported_cost
from agents.providers.outcomes import Usage
from agents.providers.settings import ModelSettings
from arena_games.prompts import ChatMessage

NAME = "a chat completion"


def headers(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def body(settings: ModelSettings, messages: Sequence[ChatMessage]) -> Json:
    limit = None if settings.limit_in_params else settings.max_tokens
    return {
        "model": settings.model,
        "messages": list(messages),
        "temperature": settings.temperature,
        settings.token_parameter or "max_tokens": limit,
        **({"stream": True, "stream_options": {"include_usage": True}} if settings.stream else {}),
    }


async def send(
    settings: ModelSettings, body: Json, http: httpx2.AsyncClient, path: str = "/chat/completions"
) -> None:
    client = openai.AsyncOpenAI(
        base_url=settings.url, api_key="-", max_retries=0, timeout=None, http_client=http
    )
    await client.post(path, body=body, cast_to=httpx2.Response)


def assemble(events: Iterable[Json]) -> Json:
    whole: Json = {}
    texts, thoughts, finish, refused = list[str](), list[str](), UNFINISHED, False
    for event in events:
        whole |= {key: event[key] for key in ("model", "usage", "error") if event.get(key)}
        for choice in event.get("choices") or ():
            if not choice.get("index"):
                delta = choice.get("delta") or {}
                text, reasoning = _contents(delta)
                texts.append(text)
                thoughts.append(reasoning)
                finish = choice.get("finish_reason") or finish
                refused |= bool(delta.get("refusal"))
    message = {"content": "".join(texts), "reasoning": "".join(thoughts), "refusal": refused}
    return whole | {"choices": [{"message": message, "finish_reason": finish}]}


def usage(answer: Json) -> Usage:
    counts = answer.get("usage")
    read, written = count(counts, "prompt_tokens"), count(counts, "completion_tokens")
    if read is not None and written is not None:
        # Gemini and xAI leave reasoning out of `completion_tokens`, but not out of the total.
        reasoning = count(counts, "completion_tokens_details", "reasoning_tokens") or 0
        written += reasoning if reasoning > written else 0
        written = max(written, (count(counts, "total_tokens") or 0) - read)
    cached = count(counts, "prompt_tokens_details", "cached_tokens") or 0
    return Usage(read, written, cached, cost=reported_cost(counts))


def read(answer: Json) -> Answer:
    choice = answer["choices"][0]
    finish = choice.get("finish_reason") or ""
    message = (choice.get("message") or {}) if finish not in ("", "stop") else choice["message"]
    return Answer(*_contents(message), "refusal" if message.get("refusal") else finish)


def _contents(message: Json) -> tuple[str, str]:
    """The text, and the reasoning."""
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
