import random

from arena_games.bots.choosing import best
from arena_games.families.klondike.rules import rank
from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
    """Prefer to uncover the deepest pile, then to build, then to play the waste, then to draw.

    The bot never shuffles a run to and fro.
    """

    def worth(move: str) -> int:
        if move == "[draw]":
            return 0
        source, target = move[6:-1].split()
        if target == "F" or source == "W":
            return 2 if target == "F" else 1
        below = view["up"][target]
        moves_all = not below or rank(below[-1]) == rank(view["up"][source][0]) + 1
        return 3 + view["down"][source] if moves_all else -1

    return best(view["legal"], worth, rng)
