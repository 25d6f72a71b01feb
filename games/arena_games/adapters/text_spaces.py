"""The spaces and observations that the Gymnasium and PettingZoo environments share."""

import re
from typing import Any, Self

import numpy
from gymnasium.spaces import Space

from arena_games.environment import Environment
from arena_games.prompts import ChatMessage


class Prompt(str):
    """An observation: the text of the newest message to a seat."""

    dtype = numpy.dtype(str)
    """The NumPy type, which PettingZoo expects to match that of the observation space."""
    messages: list[ChatMessage]
    """Every message that the site would send. Earlier replies have their reasoning removed."""

    @classmethod
    def of(cls, messages: list[ChatMessage]) -> Self:
        prompt = cls(messages[-1]["content"])
        prompt.messages = messages
        return prompt


class AnyText(Space[str]):
    """The space of all strings. Gymnasium's own `Text` takes only a fixed alphabet."""

    is_np_flattenable = False

    def __init__(self, replies_in: Environment | None = None) -> None:
        """Create the space, which samples replies for the match `replies_in` if one is given.

        A sample is one of the match's legal moves, or else one of the game's example moves.
        """
        super().__init__(dtype=str)
        self._match = replies_in

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        choices = _some_replies(self._match) if self._match else [""]
        return choices[int(self.np_random.integers(len(choices)))]

    def __eq__(self, other: object) -> bool:
        """Treat all `AnyText` spaces as equal, since a vector environment requires equal spaces."""
        return isinstance(other, AnyText)

    def __hash__(self) -> int:
        return hash(AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


def _some_replies(match: Environment) -> list[str]:
    return match.legal_moves() or re.findall(r"\[[^\[\]]+\]", match.game.move_format) or ["Hello."]
