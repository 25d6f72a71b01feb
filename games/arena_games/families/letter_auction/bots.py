import random

from arena_games.steps import View


def bid_at_random(view: View, rng: random.Random) -> str:
    """It knows no words."""
    moves: list[str] = view["legal"] or ["[no word]"]
    return rng.choice(moves)
