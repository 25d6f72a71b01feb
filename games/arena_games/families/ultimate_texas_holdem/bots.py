import random

from arena_games.families.ultimate_texas_holdem.rules import RANKS, best_hand
from arena_games.steps import View

_KICKERS = {"A": "2", "K": "5", "Q": "8", "J": "10"}
"""For each high card, the lowest second card with which it is worth the early bet."""
_MADE = ("straight", "flush", "full house")


def reference(view: View, rng: random.Random) -> str:
    """Bet early with a pair or a high card, and later with a pair that uses a hole card."""
    bet, otherwise = view["legal"]
    low, high = sorted(RANKS.index(card[:-1]) for card in view["hand"])
    shared = [RANKS.index(card[:-1]) for card in view["board"]]
    if not shared:
        is_good = low == high > 0 or low >= RANKS.index(_KICKERS.get(RANKS[high], "A"))
    else:
        has_pair = low == high or low in shared or high in shared
        beating = sum(rank not in shared for rank in range(high + 1, len(RANKS)))
        has_kicker = len(shared) == 5 and beating <= 1
        is_good = (
            has_pair or has_kicker or best_hand(view["hand"], view["board"])[1].endswith(_MADE)
        )
    return str(bet if is_good else otherwise)
