"""A model's reply, with what its API said about how it ended."""

from collections.abc import Iterable
from typing import Self

from arena_games.replies.tool_calls import ToolCall, as_reply, written_out
from arena_games.steps import Invalid

TOKEN_LIMIT_REACHED = "The reply was cut off at the token limit. Answer more briefly."
MODEL_REFUSED = "The model refused the prompt."
PROMPT_REFUSED = "The provider refused the prompt."
MALFORMED = "No single move could be read from the tool call or the JSON."


class Reply(str):
    """A reply's text, with what the API said about it, such as that it was cut off or refused.

    It is a string, so that it passes through other libraries' wrappers.
    """

    verdict: tuple[Invalid, str] | None
    """The kind and the reason, if the reply is an invalid move whatever its text."""

    def __new__(
        cls,
        text: str | None,
        *,
        cut_off: bool = False,
        refused: bool = False,
        tool_calls: Iterable[tuple[str, object]] = (),
    ) -> Self:
        """Create a reply from a model's text and from how its API call ended.

        Each tool call is a pair of the tool's name and its arguments, as JSON text or decoded.
        """
        if not isinstance(text, str | None):
            raise TypeError(f"A reply must be text, not {type(text).__name__}.")
        text, calls, verdict = text or "", [ToolCall(*each) for each in tool_calls], None
        if refused:
            verdict = Invalid.UNREADABLE, MODEL_REFUSED
        elif cut_off:
            verdict = Invalid.CUT_OFF, TOKEN_LIMIT_REACHED
        elif answer := as_reply(calls):
            text = answer
        elif calls:
            text, verdict = written_out(text, calls), (Invalid.UNREADABLE, MALFORMED)
        reply = super().__new__(cls, text)
        reply.verdict = verdict
        return reply

    @classmethod
    def rejected(cls) -> Self:
        """Return the invalid reply that stands for a provider's rejection of the prompt.

        A provider may reject a prompt for its length, for example.
        """
        reply = cls("")
        reply.verdict = Invalid.UNREADABLE, PROMPT_REFUSED
        return reply


def verdict_on(reply: str) -> tuple[Invalid, str] | None:
    return reply.verdict if isinstance(reply, Reply) else None
