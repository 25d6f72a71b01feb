"""A model's reply, with what its API said about how it ended."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Self

from arena_games.steps import Invalid

CUT_OFF = "The reply was cut off at the token limit. Answer more briefly."
REFUSED = "The model refused the prompt."
REJECTED = "The provider refused the prompt."

ToolCall = tuple[str, str | Mapping[str, Any]]
"""A tool's name, and the arguments as JSON text or parsed."""


class Reply(str):
    """A reply's text, with what the text alone does not show.

    It is a string, so that it passes through other libraries' wrappers.
    """

    verdict: tuple[Invalid, str] | None
    """Why it is an invalid move, whatever its text."""

    def __new__(
        cls,
        text: str | None,
        *,
        cut_off: bool = False,
        refused: bool = False,
        tool_calls: Iterable[ToolCall] = (),
    ) -> Self:
        if not isinstance(text, str | None):
            raise TypeError(f"A reply must be text, not {type(text).__name__}.")
        reply = super().__new__(cls, with_tool_calls(text or "", tool_calls))
        reply.verdict = None
        if refused:
            reply.verdict = Invalid.UNREADABLE, REFUSED
        elif cut_off:
            reply.verdict = Invalid.CUT_OFF, CUT_OFF
        return reply

    @classmethod
    def rejected(cls) -> Self:
        """Return what stands for a provider's error about this prompt, such as its length."""
        reply = cls("")
        reply.verdict = Invalid.UNREADABLE, REJECTED
        return reply


def verdict_on(reply: str) -> tuple[Invalid, str] | None:
    return reply.verdict if isinstance(reply, Reply) else None


def with_tool_calls(text: str, calls: Iterable[ToolCall]) -> str:
    """Return the text followed by each call as JSON, which is how the reader takes a call."""
    written = (
        json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
        for name, arguments in calls
    )
    return "\n".join(filter(None, [text, *written]))
