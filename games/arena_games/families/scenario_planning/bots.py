import random

from arena_games.steps import View

_ADVICE = (
    "Stay calm.",
    "Count what supplies there are.",
    "Try to call for help.",
    "Keep everybody together.",
    "Wait and see what happens.",
    "Put one person in charge.",
)


def general_advice(view: View, rng: random.Random) -> str:
    """Give three pieces of stock advice, without reading the scenario."""
    return " ".join(rng.sample(_ADVICE, 3))
