"""One call to an OpenAI-compatible endpoint, which may answer with anything at all."""

import asyncio
import contextlib
import json
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import openai
from cryptography.fernet import InvalidToken
from django.conf import settings

from agents import credentials
from agents.hosting import transport
from agents.models import Endpoint
from games.replies import MAX_REPLY_LENGTH
from games.steps import Invalid

MAX_REASONING_LENGTH = 200_000

_PASSING_STATUSES = {408, 409, 425, 429}
_PROMPT_REFUSED = re.compile(
    r"content.?(filter|policy)|moderation|flagged|invalid_prompt|context.?(length|window|size)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: str = ""
    refusal: str = ""
    """Why the provider would not answer this prompt."""
    reasoning: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = None

    @property
    def reply(self) -> str:
        return self.text[-MAX_REPLY_LENGTH:]

    @property
    def verdict(self) -> tuple[Invalid, str] | None:
        """Why it is an invalid move, whatever its text."""
        if self.refusal:
            return Invalid.UNREADABLE, self.refusal
        if self.cut_off:
            return Invalid.CUT_OFF, "The reply was cut off at the token limit. Answer more briefly."
        return None

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == "length"


class EndpointError(Exception):
    def __init__(
        self, message: str, *, passing: bool = True, retry_after: float = 0, billable: bool = False
    ) -> None:
        super().__init__(message)
        self.passing = passing
        """Trying again may help."""
        self.retry_after = retry_after
        self.billable = billable
        """The provider may have done the work, and charged for it."""


def complete(endpoint: Endpoint, prompt: str, seconds: float) -> Completion:
    try:
        key = credentials.unseal(endpoint.sealed_key)
    except InvalidToken:
        raise EndpointError("The key was stored under another secret key.", passing=False) from None
    # The library's timeout is for each read, which keep-alive bytes can stretch without end.
    try:
        response = asyncio.run(asyncio.wait_for(_post(endpoint, key, prompt), seconds))
    except TimeoutError:
        raise EndpointError(f"No answer in {seconds:.0f} seconds.", billable=True) from None
    except (openai.APIError, transport.RefusedError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _named(error) from None
    body = response.content.decode(errors="replace")
    return _read(response, body.replace(key, "[key]") if len(key) > 7 else body)


def _named(error: Exception) -> EndpointError:
    cause = error.__cause__ if isinstance(error, openai.APIError) and error.__cause__ else error
    if isinstance(cause, transport.RefusedError | httpx2.InvalidURL):
        return EndpointError(str(cause), passing=False)
    reached = not isinstance(cause, httpx2.ConnectError)
    what = "The connection broke" if reached else "No connection"
    return EndpointError(
        storable(f"{what}: {cause or type(cause).__name__}")[:400], billable=reached
    )


async def _post(endpoint: Endpoint, key: str, prompt: str) -> httpx2.Response:
    messages = [{"role": "user", "content": prompt}]
    if endpoint.system_prompt:
        messages.insert(0, {"role": "system", "content": endpoint.system_prompt})
    options = {"temperature": endpoint.temperature, endpoint.token_parameter: endpoint.token_limit}
    body: dict[str, Any] = {"model": endpoint.model, "messages": messages}
    body |= {name: value for name, value in options.items() if value is not None}
    anywhere = endpoint.player.is_operators or settings.ARENA_ALLOW_PRIVATE_ENDPOINTS
    http = transport.client(key, anywhere=anywhere)
    async with openai.AsyncOpenAI(
        base_url=endpoint.base_url, api_key="-", max_retries=0, timeout=None, http_client=http
    ) as client:
        try:  # The raw answer, because the library checks none of it.
            return await client.post("/chat/completions", body=body, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            return error.response


def _read(response: httpx2.Response, body: str) -> Completion:
    status = response.status_code
    excerpt = storable(" ".join(body.strip()[:400].split())) or "an empty body"
    if status in (400, 403, 413, 422) and _PROMPT_REFUSED.search(body):
        refusal = "The provider refused the prompt."
        return Completion("", "refused", refusal, prompt_tokens=0, completion_tokens=0)
    if status != 200:
        raise EndpointError(
            f"HTTP {status}: {'redirects are not followed' if response.is_redirect else excerpt}",
            passing=status >= 500 or status in _PASSING_STATUSES,
            retry_after=_retry_after(response.headers.get("retry-after", "")),
        )
    try:
        return _completion(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise EndpointError(f"The answer is not a chat completion: {excerpt}") from None


def _completion(answer: Any) -> Completion:
    choice = answer["choices"][0]
    finish, message = storable(choice.get("finish_reason") or "")[:40], choice["message"]
    if finish == "error":
        raise ValueError
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    reasoning = message.get("reasoning") or message.get("reasoning_content")
    refused = finish == "content_filter" or message.get("refusal")
    return Completion(
        text=storable(content),
        finish_reason=finish,
        refusal="The model refused the prompt." if refused else "",
        reasoning=storable(reasoning[:MAX_REASONING_LENGTH]) if isinstance(reasoning, str) else "",
        prompt_tokens=_tokens(answer.get("usage"), "prompt_tokens"),
        completion_tokens=_tokens(answer.get("usage"), "completion_tokens"),
    )


def _tokens(usage: object, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if type(count) is int and 0 <= count < 2**31 else None


def _retry_after(header: str) -> float:
    """It holds either seconds or a date."""
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", header):
        return float(header)
    with contextlib.suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return 0.0


def storable(text: str) -> str:
    """Postgres text takes neither NUL nor a lone surrogate."""
    return text.replace("\0", "").encode(errors="replace").decode()
