import random

from arena_games.bots.choosing import best
from arena_games.families.gin_rummy.cards import NUMBERS, RANKS, arranged, deadwood
from arena_games.steps import View

_PROMISE = 1.5
"""The deadwood that the bot will carry for each unseen card that would make a meld."""


def reference(view: View, rng: random.Random) -> str:
    """Take an upcard that melds, keep cards that may meld, and knock as soon as possible."""
    legal, hand = view["legal"], {NUMBERS[name] for name in view["cards"]}
    upcard = {NUMBERS[view["upcard"]]} if view["upcard"] else set()
    gone = {NUMBERS[name] for name in (*view["discards"], *view["taken"][1 - view["turn"]])}

    def kept(move: str) -> set[int]:
        return (hand | upcard) - {NUMBERS[move[:-1].split()[1]]}

    def worth(move: str) -> float:
        loose = set(arranged(kept(move))[1])
        return _PROMISE * len(_melding(loose) - gone - hand) - deadwood(kept(move))

    if knocks := [move for move in legal if move.startswith("[knock")]:
        return best(knocks, lambda move: -deadwood(kept(move)), rng)
    if legal[0].startswith("[discard"):
        return best(legal, worth, rng)
    melds_it = upcard.isdisjoint(arranged(hand | upcard)[1])
    gains = deadwood(hand | upcard) < deadwood(hand)
    return str(legal[0] if melds_it and gains else legal[-1])


def _melding(loose: set[int]) -> set[int]:
    """Return the cards that would make a meld with two of these."""
    size, found = len(RANKS), set[int]()
    for card in loose:
        rank = card % size
        runs = (range(card - n, card - n + 3) for n in range(3) if 0 <= rank - n <= size - 3)
        for meld in (range(rank, len(NUMBERS), size), *runs):
            found.update(meld if len(loose.intersection(meld)) > 1 else ())
    return found
