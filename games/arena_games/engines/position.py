"""What an engine is given: all that the seat on turn knows, and nothing else."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from arena_games.game import Game
from arena_games.steps import View


class ImaginedMatch(Protocol):
    """A copy of a match that an engine may play on. It is a `RunningGame`."""

    moves: int

    @property
    def rules(self) -> Any: ...

    @property
    def to_move(self) -> int | None: ...

    @property
    def rewards(self) -> list[float] | None: ...

    def legal_moves(self) -> list[str] | None: ...

    def view(self, seat: int, *, with_display: bool = True) -> View: ...

    def apply(self, action: str) -> object: ...

    def play(self, reply: str) -> object: ...


@dataclass(frozen=True, kw_only=True)
class Position:
    game: Game
    seat: int
    view: View
    earlier_actions: Sequence[str]
    """The valid actions so far. In a game with secrets, only this seat's own."""
    imagine: Callable[[random.Random], ImaginedMatch]
    """Returns a copy of the match with new luck, and with all that the seat cannot know redealt."""

    @property
    def legal(self) -> list[str]:
        """The listed legal moves. The list is empty on a turn that takes only speech."""
        return list(self.view["legal"] or ())
