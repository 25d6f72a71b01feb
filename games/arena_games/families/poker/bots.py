import random

from arena_games.steps import View

_RAISE_CHANCE = 0.15
_FOLD_CHANCE = 0.3
"""Against a bet that costs next to nothing. It rises with the share of the stack at stake."""


def loose_play(view: View, rng: random.Random) -> str:
    """Ignores its cards. A uniform choice would be all-in within a hand or two."""
    moves: list[str] = view["legal"]
    wagers = [move for move in moves if move.startswith(("[Bet", "[Raise"))]
    if wagers and rng.random() < _RAISE_CHANCE:
        return rng.choice(wagers[:-1] or wagers)
    if not view["to_call"]:
        return "[Check]"
    at_stake = view["to_call"] / view["stacks"][view["turn"]]
    return "[Fold]" if rng.random() < _FOLD_CHANCE * (1 + at_stake) else "[Call]"
