"""House bots for turns whose moves are not listed."""

import random

from games.steps import View


def flip_any_two(view: View, rng: random.Random) -> str:
    return "[{} {}]".format(*rng.sample(view["face_down"], 2))


def bid_at_random(view: View, rng: random.Random) -> str:
    """It knows no words."""
    moves: list[str] = view["legal"] or ["[no word]"]
    return rng.choice(moves)
