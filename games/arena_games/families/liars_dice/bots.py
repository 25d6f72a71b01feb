import random
from math import comb

from arena_games.bots.choosing import best
from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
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
