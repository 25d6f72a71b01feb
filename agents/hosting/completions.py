"""One call to a hosted model's endpoint."""

import asyncio
from collections.abc import Sequence

import httpx2
from cryptography.fernet import InvalidToken
from django.conf import settings

from agents import credentials
from agents.hosting import transport
from agents.models import Endpoint
from agents.providers import answers, apis
from agents.providers.answers import storable
from agents.providers.outcomes import Completion, EndpointError
from arena_games.prompts import ChatMessage, with_system

__all__ = ["Completion", "EndpointError", "Prompt", "as_messages", "complete", "storable"]

Prompt = str | Sequence[ChatMessage]
"""All the messages, or one user's message to follow the endpoint's system prompt."""


def as_messages(endpoint: Endpoint, prompt: Prompt) -> Sequence[ChatMessage]:
    return with_system(endpoint.system_prompt, prompt) if isinstance(prompt, str) else prompt


def complete(endpoint: Endpoint, prompt: Prompt, seconds: float) -> Completion:
    try:
        key = credentials.unseal(endpoint.sealed_key)
    except InvalidToken:
        raise EndpointError(
            "The key was stored under another secret key.", retryable=False
        ) from None
    api = apis.load(endpoint.api)
    # An SDK's timeout is for each read, which keep-alive bytes can stretch without end.
    try:
        response = asyncio.run(asyncio.wait_for(_exchange(api, endpoint, key, prompt), seconds))
        return answers.interpret(api, response, key)
    except EndpointError:
        raise
    except TimeoutError:
        raise EndpointError(f"No answer in {seconds:.0f} seconds.", billable=True) from None
    except Exception as error:
        # Each SDK has errors of its own. Any that escaped would count as our fault and void the
        # match, which an endpoint's owner could bring about whenever it was behind.
        raise _named(error, key) from None


async def _exchange(api: apis.Api, endpoint: Endpoint, key: str, prompt: Prompt) -> httpx2.Response:
    model = endpoint.settings
    body = apis.merged(api.body(model, as_messages(endpoint, prompt)), model.params)
    anywhere = endpoint.player.is_operators or settings.ARENA_ALLOW_PRIVATE_ENDPOINTS
    received: list[httpx2.Response] = []

    async def keep(response: httpx2.Response) -> None:
        await response.aread()
        received.append(response)

    async with transport.client(
        key, anywhere=anywhere, headers=api.headers(key), url=model.url
    ) as http:
        http.event_hooks["response"].append(keep)
        try:
            await api.send(model, body, http)
        except Exception:
            if not received:  # Otherwise the SDK only dislikes an answer that we sort ourselves.
                raise
    return received[0]


def _named(error: BaseException, key: str) -> EndpointError:
    while error.__cause__ and not isinstance(error, httpx2.HTTPError | transport.RefusedError):
        error = error.__cause__
    cause = answers.excerpt(str(error) or type(error).__name__, key)
    if isinstance(error, transport.RefusedError | httpx2.InvalidURL | ValueError):
        return EndpointError(
            cause, retryable=False, billable=isinstance(error, transport.UnreadError)
        )
    if isinstance(error, httpx2.ConnectError | httpx2.ProxyError):
        return EndpointError(f"No connection: {cause}")
    return EndpointError(f"The connection broke: {cause}", billable=True)
