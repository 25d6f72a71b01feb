"""The child side of the searchers: the slow work that a request may name."""

import os
import signal
from collections.abc import Callable
from functools import cache
from typing import Any

from arena_games import bots
from arena_games.steps import Setup
from arena_games.yardstick import assessing, positions, replaying

NICENESS = 5


def bot_reply(setup: Setup, actions: list[str], policy: str, seed: int) -> str:
    return bots.play(replaying.opened(setup, actions).position(), policy, seed, len(actions))


_WORK: dict[str, Callable[..., Any]] = {
    "bot_reply": bot_reply,
    "review": replaying.review,
    "assess_match": assessing.of_match,
    "assess_position": assessing.of_position,
    "draw_position": positions.draw,
}


def run(name: str, fields: list[Any], *args: Any) -> Any:
    _become_a_searcher()
    return _WORK[name](Setup(*fields), *args)


@cache
def _become_a_searcher() -> None:
    os.nice(NICENESS)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # A searcher must wait on engine subprocesses.
