import random

from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
    """Leave a multiple of three."""
    return f"[{(view['goal'] - view['total']) % 3 or rng.choice([1, 2])}]"
