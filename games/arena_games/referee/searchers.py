"""The processes in which engines search. No move of any match ever waits for one of them.

They are forked as referees are, but keep no match: each request carries all its actions.
"""

import os
import threading
from collections.abc import Sequence
from typing import Any

from arena_games.referee.children import Child, Nursery
from arena_games.referee.pool import referees, search
from arena_games.steps import Setup

COUNT = max(2, min(16, os.cpu_count() or 1))
MOVE_SECONDS, MATCH_SECONDS = 60, 600
"""The CPU limits for one move, and for the work on a whole match."""


class Searchers:
    def __init__(self, nursery: Nursery) -> None:
        self._free = [Child(nursery) for _ in range(COUNT)]
        self._any_free = threading.Semaphore(COUNT)

    def bot_reply(self, setup: Setup, actions: Sequence[str], policy: str, seed: int) -> str:
        """Return the reply that `bots.play` gives after these actions."""
        return str(self._ask("bot_reply", MOVE_SECONDS, setup, actions, policy, seed))

    def review(self, setup: Setup, actions: Sequence[str]) -> list[dict[str, Any]]:
        return list(self._ask("review", MATCH_SECONDS, setup, actions))

    def assess_match(
        self, setup: Setup, actions: Sequence[str], own: list[int], opponent: str, forfeited: bool
    ) -> dict[str, Any]:
        return dict(
            self._ask("assess_match", MATCH_SECONDS, setup, actions, own, opponent, forfeited)
        )

    def assess_position(self, setup: Setup, actions: Sequence[str], after: int) -> dict[str, Any]:
        return dict(self._ask("assess_position", MATCH_SECONDS, setup, actions, after))

    def draw_position(self, setup: Setup) -> tuple[list[str], int]:
        actions, seat = self._ask("draw_position", MATCH_SECONDS, setup)
        return actions, seat

    def _ask(self, work: str, seconds: float, setup: Setup, *args: Any) -> Any:
        """Run the work in the next free searcher, and return its result.

        Raises `GameBrokenError` if the game or its engine fails.
        """
        with self._any_free:
            child = self._free.pop()
            try:
                return search(child, work, seconds, setup, *args)
            finally:
                self._free.append(child)


for_ladders = Searchers(referees.nursery)
"""The searchers for bots' moves outside runs, so that no person waits behind a run or a review."""
for_runs_and_reviews = Searchers(referees.nursery)
