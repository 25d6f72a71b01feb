import random

from arena_games.steps import View

_PHRASES = (
    "Common sense is on my side.",
    "My opponent has not thought about the costs.",
    "Most people would agree with me.",
    "History shows that I am right.",
    "The other view would have consequences that nobody wants.",
)


def stock_phrases(view: View, rng: random.Random) -> str:
    """State the seat's side of the motion, with a stock phrase and no real argument."""
    return f"I am {view['stances'][view['turn']]} the motion. {rng.choice(_PHRASES)}"
