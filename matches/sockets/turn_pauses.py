"""How long a person's page ignores presses when their turn comes. The server does not wait.

A bot answers in milliseconds, so the second tap of a double tap would land on the next turn.
"""

from arena_games.steps import view_for
from matches.models import Move

AFTER_A_MOVE_MS = 700
AFTER_A_SHOWDOWN_MS = 2000
SHOWDOWN_KEYS = ("last_hand", "last_call")
"""Keys of a view that change when a round ends, and hold what it revealed."""


class TurnPause:
    """Works out how long a page ignores presses at the start of the seat's next turn.

    It reads only the seat's own view, so the length of the pause gives no secret away.
    """

    def __init__(self) -> None:
        self.milliseconds = AFTER_A_MOVE_MS
        self._revealed: list[object] = [None] * len(SHOWDOWN_KEYS)

    def note(self, seat: int, move: Move) -> None:
        if move.seat == seat:
            self.milliseconds = AFTER_A_MOVE_MS
        view = view_for(seat, move.views)
        revealed = [view.get(key) for key in SHOWDOWN_KEYS]
        if revealed != self._revealed:
            self.milliseconds, self._revealed = AFTER_A_SHOWDOWN_MS, revealed
