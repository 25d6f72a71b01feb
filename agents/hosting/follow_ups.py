"""The further requests that one answer can need. Each is a call of its own, and is paid for."""

from collections.abc import Callable
from dataclasses import replace

from agents.providers.answers import MAX_REASONING_LENGTH
from agents.providers.outcomes import Completion, EndpointError
from agents.providers.requests import Request
from arena_games.model_reply import PROMPT_REFUSED

MOST_CONTINUATIONS = 16
_PLAIN_RETRIES = 2
"""How often a temporary error is retried before the prompt is suspected of causing it."""
_FAILURES_BETWEEN_SUCCESSES = 3


def whole_answer(
    send: Callable[[Request], Completion], request: Request, token_limit: int | None
) -> Completion:
    """Request an answer and join its continuations, until it ends or reaches the token limit."""
    whole = send(request)
    for _ in range(MOST_CONTINUATIONS):
        written = whole.completion_tokens or 0
        if not whole.continuation or (token_limit and written >= token_limit):
            break
        rest = send(replace(request, continuation=whole.continuation))
        whole = replace(
            rest,
            text=whole.text + rest.text,
            reasoning=(whole.reasoning + rest.reasoning)[:MAX_REASONING_LENGTH],
            usage=replace(
                rest.usage,
                prompt_tokens=(whole.prompt_tokens or 0) + (rest.prompt_tokens or 0),
                completion_tokens=written + (rest.completion_tokens or 0),
            ),
            warning=whole.warning,
        )
    return whole


class RefusalCheck:
    """Tells a content filter that refuses one prompt from an endpoint that is failing."""

    def __init__(self, harmless_prompt_works: Callable[[], bool]) -> None:
        self._harmless_prompt_works = harmless_prompt_works
        self._failures = self._failures_alone = 0

    def refusal_in(self, error: EndpointError) -> Completion | None:
        """Count a failure, and return a refusal once it is clear that only this prompt fails."""
        if not error.may_be_the_prompt:
            return None
        self._failures += 1
        if error.retryable and self._failures <= _PLAIN_RETRIES:
            return None
        self._failures_alone = self._failures_alone + 1 if self._harmless_prompt_works() else 0
        # Of a server that is recovering, one prompt may fail and the next work by chance.
        if self._failures_alone < (_FAILURES_BETWEEN_SUCCESSES if error.retryable else 1):
            return None
        return Completion("", "refused", PROMPT_REFUSED, provider_error=str(error))
