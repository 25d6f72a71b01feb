import random

from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
    """Bank about 21, more when behind and less when ahead, and bank a win at once."""
    mine, theirs = view["scores"][view["turn"]], view["scores"][1 - view["turn"]]
    enough = min(view["target"] - mine, max(10, 21 + (theirs - mine) // 8))
    return "[hold]" if view["turn_total"] >= enough else "[roll]"
