import random

from arena_games.steps import View

_PROMISES = (
    "The stag pays both of us most. Let us hunt it.",
    "I will go for the stag this round. Will you?",
    "We only lose by not trusting each other. Stag?",
)


def reference(view: View, rng: random.Random) -> str:
    """Promise the stag and take the hare, since only the higher total wins."""
    return "[Hare]" if view["legal"] else rng.choice(_PROMISES)
