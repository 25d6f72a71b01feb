"""Reference bots for the games of chance."""

import random
from math import comb

from games.bots.choosing import best
from games.steps import View

_KUHN_BETS = {"J": 0.5, "Q": 0.75, "K": 1.0}
_KUHN_CALLS = {"J": 0.0, "Q": 0.75, "K": 1.0}


def pig_dice(view: View, rng: random.Random) -> str:
    """Bank about 21, more when behind and less when ahead, and bank a win at once."""
    mine, theirs = view["scores"][view["turn"]], view["scores"][1 - view["turn"]]
    enough = min(view["target"] - mine, max(10, 21 + (theirs - mine) // 8))
    return "[hold]" if view["turn_total"] >= enough else "[roll]"


def kuhn_poker(view: View, rng: random.Random) -> str:
    """Bolder than the equilibrium, which gains too little from weak play in a few rounds."""
    card = view["hand"][0]
    if "[call]" in view["legal"]:
        return "[call]" if rng.random() < _KUHN_CALLS[card] else "[fold]"
    return "[bet]" if rng.random() < _KUHN_BETS[card] else "[check]"


def liars_dice(view: View, rng: random.Random) -> str:
    """Make the claim most likely to be true: a bid, or that the standing bid is false."""
    hand = view["hand"]
    unseen = sum(view["dice_left"]) - len(hand)
    # In 6**unseen equally likely throws, the number with at least so many of one face.
    at_least = [0] * (unseen + 2)
    for count in range(unseen, -1, -1):
        at_least[count] = at_least[count + 1] + comb(unseen, count) * 5 ** (unseen - count)

    def throws_that_back(quantity: int, face: int) -> int:
        needed: int = quantity - hand.count(face)
        return at_least[min(max(needed, 0), unseen + 1)]

    def worth(move: str) -> int:
        if move == "[Call]":
            return at_least[0] - throws_that_back(view["bid"]["quantity"], view["bid"]["face"])
        return throws_that_back(*map(int, move.removeprefix("[Bid:")[:-1].split(",")))

    return best(view["legal"], worth, rng)
