"""The reference bot for Nim, which plays perfectly."""

import random
from functools import reduce
from operator import xor

from arena_games.bots.choosing import best
from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
    """Leave piles whose sizes XOR to zero (Bouton, 1901), or else take as little as possible."""

    def worth(move: str) -> tuple[bool, int]:
        return wins(view["piles"], move), -int(move[1:-1].split()[1])

    return best(view["legal"], worth, rng)


def wins(piles: list[int], move: str) -> bool:
    pile, taken = map(int, move[1:-1].split())
    return bool(reduce(xor, piles) ^ piles[pile] == piles[pile] - taken)
