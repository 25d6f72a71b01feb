import random

from arena_games.steps import View


def bid_at_random(view: View, rng: random.Random) -> str:
    """Bid at random, and give no word at the end, since the bot knows none."""
    moves: list[str] = view["legal"] or ["[no word]"]
    return rng.choice(moves)
