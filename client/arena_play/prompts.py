"""The prompts that the site builds: the same ones that its hosted models are sent."""

import math
from typing import Self, TypedDict

FORMATS = ("compact", "chat", "log")


class Invalid(TypedDict):
    kind: str
    """One of unreadable, illegal or cut_off."""
    reason: str
    attempts_left: int


class Prompt(str):
    """The text of a turn, for an agent that takes a string."""

    messages: list[dict[str, str]]
    """The prompt as `role` and `content` messages for a chat API, with the site's system prompt."""
    invalid: Invalid | None
    """Why the seat's last move was invalid, if it was."""
    cost: float | None = None

    def reserve(self, usd: float) -> None:
        """Declare the most that the next model call may cost.

        Only a run has a spending cap to check this against, so here the amount is only validated.
        """
        _check_cost(usd)

    def report_cost(self, usd: float) -> None:
        """Add what this turn has cost to the match's `Result`."""
        _check_cost(usd)
        self.cost = (self.cost or 0) + usd

    @classmethod
    def of(cls, messages: list[dict[str, str]], invalid: Invalid | None) -> Self:
        prompt = cls(
            "\n\n".join(
                f"You answered: {each['content']}"
                if each["role"] == "assistant"
                else each["content"]
                for each in messages
                if each["role"] != "system"
            )
        )
        prompt.messages, prompt.invalid = messages, invalid
        return prompt


def _check_cost(usd: float) -> None:
    if not (math.isfinite(usd) and usd >= 0):
        raise ValueError(f"A cost must be a number of USD from 0 up, not {usd}.")


def prompt_options(prompt: str | None, legal_moves: bool) -> dict[str, str]:
    """Validate the prompt options, and return them as query parameters for a game socket.

    Call this before queueing, so that a mistake does not cost a match.
    """
    if prompt not in (None, *FORMATS):
        raise ValueError(f"prompt must be one of {', '.join(FORMATS)}.")
    if not legal_moves and prompt in (None, "log"):
        raise ValueError('legal_moves=False needs prompt="compact" or prompt="chat".')
    return {"prompt": prompt, "legal_moves": str(legal_moves).lower()} if prompt else {}
