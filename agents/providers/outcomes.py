"""How a call can end: with a reply, cut off, refused, worth trying again, or broken."""

from dataclasses import dataclass
from enum import Enum, auto

from arena_games.model_reply import TOKEN_LIMIT_REACHED
from arena_games.replies import MAX_REPLY_LENGTH, without_reasoning
from arena_games.steps import Invalid


class Outcome(Enum):
    REPLY = auto()
    CUT_OFF = auto()
    REFUSED = auto()
    """This prompt was refused or too long. Another one may be answered."""
    MALFORMED = auto()
    """The model made a tool call, or wrote JSON, from which no answer can be taken."""
    TRY_AGAIN = auto()
    BROKEN = auto()
    """No call will work until somebody changes a setting, or pays."""


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int | None = None
    """The input tokens, including cached ones."""
    completion_tokens: int | None = None
    """The output tokens, including those spent on reasoning."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost: float | None = None
    """The cost in USD, if the provider reported it."""
    hour_cache_write_tokens: int = 0
    """The part of `cache_write_tokens` that is cached for an hour, which costs more."""
    service_tier: str = ""
    speed: str = ""


@dataclass(frozen=True)
class Completion:
    """The result of a call that ends the turn, with a valid move or an invalid one."""

    text: str
    finish_reason: str = ""
    refusal: str = ""
    """Why this prompt got no answer, in our own words, which anybody may read."""
    reasoning: str = ""
    usage: Usage = Usage()
    cost: float | None = None
    cut_off: bool = False
    model_version: str = ""
    provider_error: str = ""
    """Why there is no answer, as a rule in the provider's words. It is for the owner alone."""
    warning: str = ""
    continuation: str = ""
    """A token with which the rest of an unfinished answer can be asked for."""

    @property
    def prompt_tokens(self) -> int | None:
        return self.usage.prompt_tokens

    @property
    def completion_tokens(self) -> int | None:
        return self.usage.completion_tokens

    @property
    def reply(self) -> str:
        return self.text[-MAX_REPLY_LENGTH:]

    @property
    def settings_fault(self) -> str:
        """What is wrong with the model's settings, if a harmless prompt ended like this."""
        if self.refusal:
            return self.provider_error
        if self.cut_off and not without_reasoning(self.text):
            return f"It reached its token limit before it answered. {self.provider_error}".strip()
        return "" if self.text.strip() else self.provider_error

    @property
    def verdict(self) -> tuple[Invalid, str] | None:
        """The kind and the reason if this is an invalid move whatever its text, or else None."""
        if self.refusal:
            return Invalid.UNREADABLE, self.refusal
        if self.cut_off:
            return Invalid.CUT_OFF, TOKEN_LIMIT_REACHED
        return None

    def filled_the_context(self, token_limit: int | None) -> bool:
        """Return whether the reply was cut off before it reached its own token limit."""
        used = self.completion_tokens
        return self.cut_off and used is not None and token_limit is not None and used < token_limit


class EndpointError(Exception):
    def __init__(
        self,
        message: str,
        *,
        retryable: bool = True,
        retry_after: float = 0,
        billable: bool = False,
        usage: Usage | None = None,
        answered: bool = False,
        may_be_the_prompt: bool = False,
    ) -> None:
        super().__init__(message)
        self.retryable = retryable
        """Whether a retry may help."""
        self.retry_after = retry_after
        self.billable = billable
        """The provider may have done the work, and charged for it."""
        self.usage = usage or Usage()
        self.answered = answered
        """The endpoint answered as a provider does, so its address at least is right."""
        self.may_be_the_prompt = may_be_the_prompt
        """Only another prompt can show whether this one was refused or the endpoint is failing."""
