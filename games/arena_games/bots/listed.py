"""The random bot's policy for any game that lists its moves."""

import random

from arena_games.steps import View

SMALL_TALK = "I have nothing to add."


def any_legal_move(view: View, rng: random.Random) -> str:
    moves: list[str] | None = view["legal"]
    return rng.choice(moves) if moves else SMALL_TALK
