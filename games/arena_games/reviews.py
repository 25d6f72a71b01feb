"""How good a move was, judged from the view that its seat had.

Run as a program, it takes one match a line and answers with one line, at the lowest priority.
"""

import json
import os
import pkgutil
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena_games import catalog
from arena_games.game import Game
from arena_games.steps import View

MATCH_SECONDS = 300


class Worth(NamedTuple):
    """For the mover, from -1 (lost) to 1 (won)."""

    played: float
    best: float
    best_move: str


@dataclass(frozen=True, kw_only=True)
class Reviewer:
    method: str
    """For a replay's reader: how moves are judged, and what a blunder is."""
    worth: Callable[[View, str], Worth]
    """It is given an action and its seat's view, with all valid `earlier_actions` added."""
    blunder: float
    """A move that gives up at least this much worth is one."""
    is_installed: Callable[[], bool] = lambda: True
    needs: str = ""
    """What must be installed."""


def reviewer_of(game: Game | None) -> Reviewer | None:
    return pkgutil.resolve_name(game.reviewer) if game and game.reviewer else None


def from_all(worths: Mapping[str, float], action: str) -> Worth:
    """For a reviewer that can value every legal move."""
    best = max([action, *worths], key=worths.__getitem__)
    return Worth(worths[action], worths[best], best)


def review(game: Game, positions: Iterable[tuple[View, str]]) -> list[dict[str, Any]]:
    """Judge a match's valid actions in order, each with the view that its seat had."""
    reviewer, found, earlier = reviewer_of(game), [], list[str]()
    assert reviewer is not None
    for view, action in positions:
        played, best, best_move = reviewer.worth(view | {"earlier_actions": tuple(earlier)}, action)
        earlier.append(action)
        found.append(
            {
                "worth": round(played, 3),
                "lost": round(max(0, best - played), 3),
                "best": best_move if best > played else action,
                "blunder": best - played >= reviewer.blunder,
                "forced": len(view["legal"]) == 1,
            }
        )
    return found


def _serve() -> None:
    os.nice(19)
    for line in sys.stdin:
        game, positions = json.loads(line)
        signal.alarm(MATCH_SECONDS)
        try:
            answer: dict[str, Any] = {"moves": review(catalog.games()[game], positions)}
        except Exception:
            answer = {"error": traceback.format_exc(limit=-4)}
        signal.alarm(0)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    try:
        _serve()
    finally:  # An engine's thread would keep us alive. The engine ends when its input does.
        os._exit(0)
