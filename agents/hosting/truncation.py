"""Noticing a server that drops the start of a long prompt and answers as if it had not."""

import copy

from agents import queries
from agents.models import Call, Endpoint
from agents.providers.outcomes import Completion

ADVICE = (
    "Raise the server's context length (for Ollama, set OLLAMA_CONTEXT_LENGTH), "
    "or choose shorter games."
)
_MOST_CHARACTERS_A_TOKEN = 8
"""More characters to a token than this means uncounted text. Prose has about 4, a board 1.6."""
_FEWEST_CHARACTERS_A_TOKEN = 1.2
"""A token count that implies fewer characters to a token is not credible, and is ignored."""
_SMALLEST_CONTEXT = 1_000
_SMALLEST_CUT = 250
"""The lowest token count that can be a sign of truncation.

No context is that small, and some servers count only what they had not cached.
"""
_LEAST_SHARE_COUNTED = 0.8
_LEAST_GAIN_WITHOUT_CACHE = 1.1
_TOKENS_FOR_A_RECOUNT = 16
"""The token limit for a recount, which is the lowest that the Responses API takes."""


def warning(call: Call) -> str:
    """Return a warning if the server counted too few tokens for what this call sent.

    That proves a truncation only if the server cannot have had the prompt's start in its cache.
    """
    tokens, length = call.prompt_tokens, call.prompt_length
    if not (tokens and length and _is_too_few(call, tokens, length)):
        return ""
    return (
        f"The server seems to have truncated the prompt: it counted {tokens:,} tokens "
        f"for {length:,} characters. A truncated prompt has no rules. {ADVICE}"
    )


def for_a_recount(endpoint: Endpoint) -> Endpoint:
    """Return the endpoint with a tiny token limit, for a call whose answer does not matter."""
    brief = copy.copy(endpoint)
    if "thinking" not in endpoint.params:  # Anthropic refuses a limit under a thinking budget.
        brief.token_limit = _TOKENS_FOR_A_RECOUNT
    return brief


def was_cached(first: Completion, recount: Completion) -> bool:
    """Return whether a prompt's low count was due to a cache, given its count without one."""
    least = _LEAST_GAIN_WITHOUT_CACHE * (first.prompt_tokens or 0)
    return not recount.warning and (recount.prompt_tokens or 0) > least


def is_far_too_few(tokens: int, length: int) -> bool:
    """Return whether no tokeniser would make so few tokens of a prompt of this length."""
    most = _MOST_CHARACTERS_A_TOKEN * max(tokens, _SMALLEST_CONTEXT)
    return tokens >= _SMALLEST_CUT and length > most


def _is_too_few(call: Call, tokens: int, length: int) -> bool:
    if is_far_too_few(tokens, length):
        return True
    if call.match_id is None or tokens < _SMALLEST_CONTEXT:
        return False
    # A smaller loss shows against the same match: a longer prompt, but no more tokens.
    earlier = queries.shorter_prompts_with_no_fewer_tokens(call)
    densities = [counted / sent for counted, sent in earlier if counted and sent]
    densest = max(densities, default=0)
    is_credible = densest * _FEWEST_CHARACTERS_A_TOKEN <= 1
    return is_credible and tokens / length < _LEAST_SHARE_COUNTED * densest
