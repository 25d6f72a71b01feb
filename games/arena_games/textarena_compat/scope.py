"""A match's generators and pending messages, which the library's code reaches through `current`."""

import copy
import random
from contextvars import ContextVar
from typing import Any

from arena_games.steps import Message


class Scope:
    def __init__(self, seed: int) -> None:
        self.messages: list[Message] = []
        """The messages that the game has sent during the present call."""
        self.refusal: str | None = None
        self.reason_to_give = ""
        """A reason that replaces the game's own for refusing the action."""
        self._numpy_seed = self._python_seed = seed
        # Made on first use: most steps draw nothing, and a generator is slow to seed and to copy.
        self._python: random.Random | None = None
        self._numpy: Any = None

    def reseed(self, seed: int) -> None:
        self._python_seed, self._python = seed, None

    @property
    def has_drawn(self) -> bool:
        return self._python is not None or self._numpy is not None

    @property
    def python(self) -> random.Random:
        if self._python is None:
            self._python = random.Random(self._python_seed)
        return self._python

    @property
    def numpy_bits(self) -> Any:
        if self._numpy is None:
            from numpy.random import MT19937  # Slow to import, and few games need it.

            self._numpy = MT19937(self._numpy_seed)
        return self._numpy

    def __deepcopy__(self, memo: dict[int, Any]) -> "Scope":
        twin = copy.copy(self)
        twin._python, twin._numpy = copy.copy(self._python), copy.deepcopy(self._numpy)
        return twin


current: ContextVar[Scope | None] = ContextVar("scope", default=None)
"""The scope of the match whose code is running, if any. Each thread has its own."""
