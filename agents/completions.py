"""One call to an OpenAI-compatible endpoint, which may answer with anything at all."""

import asyncio
import json
import re
import ssl
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2
import openai
from cryptography.fernet import InvalidToken

from agents import credentials
from agents.models import Endpoint

# The library reads the last of these back from its own request.
_SENT_HEADERS = {"host", "content-type", "content-length", "x-stainless-raw-response"}
_PASSING_STATUSES = {408, 409, 425, 429}
_PROMPT_REFUSED = re.compile(
    r"content.?(filter|policy)|moderation|flagged|invalid_prompt|context.?(length|window|size)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool = False
    refusal: str = ""
    """Why the provider would not answer this prompt."""


class EndpointError(Exception):
    def __init__(self, message: str, *, passing: bool = True) -> None:
        super().__init__(message)
        self.passing = passing
        """Trying again may help."""


def complete(endpoint: Endpoint, prompt: str, seconds: float) -> Completion:
    try:
        key = credentials.unseal(endpoint.sealed_key)
    except InvalidToken:
        raise EndpointError("The key was stored under another secret key.", passing=False) from None
    # The library's timeout is for each read, which keep-alive bytes can stretch without end.
    try:
        status, body = asyncio.run(asyncio.wait_for(_post(endpoint, key, prompt), seconds))
    except TimeoutError:
        raise EndpointError(f"No answer in {seconds:.0f} seconds.") from None
    except openai.APIError as error:
        raise EndpointError(f"No connection: {error.__cause__ or error!r}") from None
    return _read(status, body.replace(key, "[key]") if len(key) > 7 else body)


async def _post(endpoint: Endpoint, key: str, prompt: str) -> tuple[int, str]:
    async def only_our_headers(request: httpx2.Request) -> None:
        """The library adds the operator's own key, organisation and headers to any request."""
        for name in set(request.headers) - _SENT_HEADERS:
            del request.headers[name]
        request.headers.update({"accept": "application/json", "user-agent": "Arena"})
        if key:
            request.headers["authorization"] = f"Bearer {key}"

    transport = httpx2.AsyncClient(verify=_tls(), event_hooks={"request": [only_our_headers]})
    messages: list[Any] = [{"role": "user", "content": prompt}]
    if endpoint.system_prompt:
        messages.insert(0, {"role": "system", "content": endpoint.system_prompt})
    async with openai.AsyncOpenAI(
        base_url=endpoint.base_url, api_key="-", max_retries=0, timeout=None, http_client=transport
    ) as client:
        try:
            create = client.chat.completions.with_raw_response.create
            response = (await create(model=endpoint.model, messages=messages)).http_response
        except openai.APIStatusError as error:
            response = error.response
    return response.status_code, response.text


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _read(status: int, body: str) -> Completion:
    excerpt = storable(" ".join(body[:400].split())) or "an empty body"
    if status in (400, 403, 413, 422) and _PROMPT_REFUSED.search(body):
        return Completion("", refusal="The provider refused the prompt.")
    if status != 200:
        passing = status >= 500 or status in _PASSING_STATUSES
        raise EndpointError(f"HTTP {status}: {excerpt}", passing=passing)
    try:
        choice = json.loads(body)["choices"][0]
        finish, message = choice.get("finish_reason"), choice["message"]
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        text = storable(content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise EndpointError(f"The answer is not a chat completion: {excerpt}") from None
    if finish == "content_filter" or message.get("refusal"):
        return Completion(text, refusal="The model refused the prompt.")
    return Completion(text, cut_off=finish == "length")


def storable(text: str) -> str:
    """Postgres text takes neither NUL nor a lone surrogate."""
    return text.replace("\0", "").encode(errors="replace").decode()
