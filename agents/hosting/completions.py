"""One call to a hosted model's endpoint."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from cryptography.fernet import InvalidToken
from django.conf import settings

from agents import credentials
from agents.hosting import event_loop
from agents.hosting.call_errors import RefusedError, UnreachableError, UnreadError
from agents.models import Endpoint
from agents.providers import answers
from agents.providers.answers import Response, storable
from agents.providers.apis import APIS
from agents.providers.apis.contract import merged
from agents.providers.outcomes import Completion, EndpointError
from agents.providers.redaction import Secrets
from agents.providers.requests import Request
from agents.providers.settings import ModelSettings
from arena_games.prompts import ChatMessage, with_system
from arena_lib import resources

__all__ = ["Completion", "EndpointError", "Prompt", "as_request", "complete", "storable"]

_VERSIONED = re.compile(r"/v\d")

Prompt = str | Sequence[ChatMessage] | Request
"""A `Request`, a list of messages, or a user message to follow the endpoint's system prompt."""


def as_request(endpoint: Endpoint, prompt: Prompt) -> Request:
    if isinstance(prompt, str):
        return Request(with_system(endpoint.system_prompt, prompt))
    return prompt if isinstance(prompt, Request) else Request(prompt)


def complete(endpoint: Endpoint, prompt: Prompt, seconds: float) -> Completion:
    """Send one request to the endpoint, with no retry, and return its completion.

    Raise `EndpointError` if it fails, or `ShortageError` if this process ran out of a resource.
    """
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
    body = merged(api.body(model, as_request(endpoint, prompt)), model.params)
    answer = _post(api.url(model), body, api.headers(key) | extra, anywhere, seconds, secrets)
    try:
        completion = answers.interpret(api, answer, secrets)
    except EndpointError as error:
        if advice := _advice_on_the_url(model, answer):
            error.args = (f"{str(error).rstrip('.')}. {advice}",)
        raise
    except Exception as error:
        raise _classified_error(error, secrets, was_sent=True) from None
    # Where a server gives no finish reason, only the count shows that the limit was reached.
    limit, used = model.token_limit, completion.completion_tokens
    if not completion.finish_reason and limit and used and used >= limit:
        return replace(completion, cut_off=True)
    return completion


def _post(
    url: str,
    body: object,
    headers: dict[str, str],
    anywhere: bool,
    seconds: float,
    secrets: Secrets,
) -> Response:
    from agents.hosting import transport  # Slow to import, and most commands call no model.

    try:
        return event_loop.run(transport.post(url, body, headers, anywhere=anywhere), seconds)
    except event_loop.DeadlineError:
        raise EndpointError(f"No answer in {seconds:.0f} seconds.", billable=True) from None
    except Exception as error:
        raise _classified_error(
            error, secrets, was_sent=not isinstance(error, RefusedError | UnreachableError)
        ) from None


def _advice_on_the_url(model: ModelSettings, answer: Response) -> str:
    """Return advice to add /v1 to the base URL if the answer suggests that, or else ""."""
    if _VERSIONED.search(urlsplit(model.url).path):
        return ""
    is_a_page = answer.status == 200 and "html" in answer.headers.get("content-type", "")
    if answer.status not in (404, 405) and not is_a_page:
        return ""
    version = "v1beta" if model.api == "gemini" else "v1"
    return f"Most servers need /{version} at the end of the base URL, and this one has none."


def _classified_error(error: Exception, secrets: Secrets, *, was_sent: bool) -> Exception:
    """Return an `EndpointError` for any error, unless this process ran short of something.

    An error that escaped would count as our fault and void the match, which an endpoint's owner
    could bring about whenever it was behind.
    """
    if shortage := resources.shortage_behind(error) or (not was_sent and resources.lack_of_files()):
        return resources.ShortageError(shortage, was_sent=was_sent)
    cause = answers.excerpt(str(error) or type(error).__name__, secrets)
    if isinstance(error, UnreachableError):
        return EndpointError(f"No connection: {cause}")
    if isinstance(error, RefusedError | UnreadError | ValueError):
        return EndpointError(cause, retryable=False, billable=isinstance(error, UnreadError))
    return EndpointError(f"The connection broke: {cause}", billable=was_sent)
