"""Who may read what a model's owner wrote into its prompts: the system prompt and the template."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from agents.models import Kind, Player
from arena_games.prompts import DEFAULT_SYSTEM_PROMPT, ChatMessage


class Withheld(Enum):
    NOTHING = auto()
    SYSTEM_PROMPT = auto()
    EVERYTHING = auto()
    """For a model with a template, which runs all through each message, so no part can be shown."""

    def applied_to(self, sent: list[ChatMessage]) -> list[ChatMessage] | None:
        if self is Withheld.SYSTEM_PROMPT:
            return [
                m for m in sent if m["role"] != "system" or m["content"] == DEFAULT_SYSTEM_PROMPT
            ]
        return None if self is Withheld.EVERYTHING else sent


@dataclass(frozen=True)
class Audience:
    """Whoever is reading a match. The default is an anonymous visitor."""

    account: int | None = None
    is_admin: bool = False
    owns_the_house: bool = False
    """Whether the reader may see the prompts of the operator's models and runs, but no others."""

    @classmethod
    def of(cls, user: Any) -> "Audience":
        return cls(user.pk, user.is_staff)

    def withheld_of(self, player: Player) -> Withheld:
        if player.deleted and not player.prompt_is_public:
            return Withheld.EVERYTHING
        is_owner = player.owner_id == self.account if player.owner_id else self.owns_the_house
        if player.prompt_is_public or self.is_admin or is_owner:
            return Withheld.NOTHING
        # A run's contestant has no stored endpoint that could say whether it has a template.
        if player.kind == Kind.VARIANT or player.endpoint.template:
            return Withheld.EVERYTHING
        return Withheld.SYSTEM_PROMPT


ANYBODY = Audience()
