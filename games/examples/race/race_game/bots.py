import random

from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
    """Leave the opponent a multiple of three short of the goal, or else move at random."""
    return f"[{(view['goal'] - view['total']) % 3 or rng.choice([1, 2])}]"
