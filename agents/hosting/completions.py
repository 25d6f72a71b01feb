"""One call to a hosted model's endpoint."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

import httpx2
from cryptography.fernet import InvalidToken
from django.conf import settings

from agents import credentials
from agents.hosting import event_loop, transport
from agents.models import Endpoint
from agents.providers import answers
from agents.providers.answers import storable
from agents.providers.apis import APIS
from agents.providers.apis.contract import Api, merged
from agents.providers.outcomes import Completion, EndpointError
from agents.providers.redaction import Secrets
from agents.providers.requests import Request
from agents.providers.settings import ModelSettings
from arena_games.prompts import ChatMessage, with_system
from arena_lib import resources

__all__ = ["Completion", "EndpointError", "Prompt", "as_request", "complete", "storable"]

_VERSIONED = re.compile(r"/v\d")

Prompt = str | Sequence[ChatMessage] | Request
"""A request, all its messages, or one user's message to follow the endpoint's system prompt."""


def as_request(endpoint: Endpoint, prompt: Prompt) -> Request:
    if isinstance(prompt, str):
        return Request(with_system(endpoint.system_prompt, prompt))
    return prompt if isinstance(prompt, Request) else Request(prompt)


def complete(endpoint: Endpoint, prompt: Prompt, seconds: float) -> Completion:
    """Make one request. It raises `EndpointError`, or `ShortageError` if the fault is ours."""
    try:
        key = credentials.unseal(endpoint.sealed_key)
        extra = credentials.unseal_headers(endpoint.sealed_headers)
    except InvalidToken:
        raise EndpointError(
            "The key was stored under another secret key.", retryable=False
        ) from None
    model, secrets = endpoint.settings, Secrets(key, extra.values())
    api = APIS[endpoint.api]
    anywhere = endpoint.player.is_operators or settings.ARENA_ALLOW_PRIVATE_ENDPOINTS
    headers = api.headers(key) | extra
    exchange = _Exchange(api, model, as_request(endpoint, prompt), headers, anywhere)
    # The client's timeout is for each read, which keep-alive bytes can stretch without end.
    try:
        completion = answers.interpret(api, event_loop.run(exchange.make, seconds), secrets)
    except EndpointError as error:
        if advice := _advice_on_the_url(model, exchange.answer):
            error.args = (f"{str(error).rstrip('.')}. {advice}",)
        raise
    except TimeoutError:
        raise EndpointError(f"No answer in {seconds:.0f} seconds.", billable=True) from None
    except Exception as error:
        if shortage := resources.shortage_behind(error):
            raise resources.ShortageError(shortage, was_sent=exchange.was_sent) from None
        # Any error that escaped would count as our fault and void the match, which an endpoint's
        # owner could bring about whenever it was behind.
        raise _named(error, secrets, exchange.was_sent) from None
    # Where a server gives no finish reason, only the count shows that the limit was reached.
    limit, used = model.token_limit, completion.completion_tokens
    if not completion.finish_reason and limit and used and used >= limit:
        return replace(completion, cut_off=True)
    return completion


@dataclass
class _Exchange:
    """One request and its answer."""

    api: Api
    model: ModelSettings
    request: Request
    headers: dict[str, str]
    anywhere: bool
    was_sent: bool = False
    answer: httpx2.Response | None = None

    async def make(self) -> httpx2.Response:
        body = merged(self.api.body(self.model, self.request), self.model.params)
        request = httpx2.Request(
            "POST", self.api.url(self.model), json=body, extensions={"trace": self._note}
        )
        request.headers.update(transport.HEADERS | self.headers)
        try:
            self.answer = await transport.post(request, anywhere=self.anywhere)
        except Exception:
            if not self.was_sent:
                resources.check_for_a_free_file()
            raise
        return self.answer

    async def _note(self, event: str, details: Any) -> None:
        self.was_sent |= event.endswith("send_request_body.started")


def _advice_on_the_url(model: ModelSettings, answer: httpx2.Response | None) -> str:
    """Name the usual cause when a server does not know the address that it was called at."""
    if answer is None or _VERSIONED.search(urlsplit(model.url).path):
        return ""
    is_a_page = answer.is_success and "html" in answer.headers.get("content-type", "")
    if answer.status_code not in (404, 405) and not is_a_page:
        return ""
    version = "v1beta" if model.api == "gemini" else "v1"
    return f"Most servers need /{version} at the end of the base URL, and this one has none."


def _named(error: BaseException, secrets: Secrets, was_sent: bool) -> EndpointError:
    while error.__cause__ and not isinstance(error, httpx2.HTTPError | transport.RefusedError):
        error = error.__cause__
    cause = answers.excerpt(str(error) or type(error).__name__, secrets)
    if isinstance(error, transport.RefusedError | httpx2.InvalidURL | ValueError):
        return EndpointError(
            cause, retryable=False, billable=isinstance(error, transport.UnreadError)
        )
    if isinstance(error, httpx2.ConnectError | httpx2.ProxyError):
        return EndpointError(f"No connection: {cause}")
    return EndpointError(f"The connection broke: {cause}", billable=was_sent)
