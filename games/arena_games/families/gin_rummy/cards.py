"""The cards by OpenSpiel's numbers, and its arithmetic of melds."""

from collections.abc import Iterable
from functools import cache
from typing import Any

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = {"s": "♠", "c": "♣", "d": "♦", "h": "♥"}
NAMES = [rank + suit for suit in SUITS for rank in RANKS]
NUMBERS = {name: number for number, name in enumerate(NAMES)}
DRAW_UPCARD, DRAW_STOCK, PASS, KNOCK, _FIRST_MELD = range(len(NAMES), len(NAMES) + 5)
"""OpenSpiel's actions other than the cards, which take the lower numbers."""


@cache
def _arithmetic() -> Any:
    import pyspiel

    return pyspiel.gin_rummy.GinRummyUtils(len(RANKS), len(SUITS), 10)


@cache
def _meld_actions() -> dict[frozenset[int], int]:
    return {frozenset(meld): _FIRST_MELD + n for n, meld in _arithmetic().int_to_meld.items()}


def arranged(hand: Iterable[int]) -> tuple[list[list[int]], list[int]]:
    """Return the melds that leave the least deadwood, and the cards that they leave, by rank."""
    cards = sorted(hand)
    melds = sorted(map(sorted, _arithmetic().best_meld_group(cards)))
    return melds, sorted(set(cards).difference(*melds), key=lambda card: (card % len(RANKS), card))


def deadwood(hand: Iterable[int]) -> int:
    return sum(min(10, card % len(RANKS) + 1) for card in arranged(hand)[1])


def laying(hand: Iterable[int]) -> list[int]:
    """Return the actions that lay a hand's best melds, and then end its turn."""
    return [*(_meld_actions()[frozenset(meld)] for meld in arranged(hand)[0]), PASS]


def named(cards: Iterable[int]) -> str:
    return " ".join(NAMES[card] for card in cards) or "none"


def face(card: int) -> str:
    return NAMES[card][:-1] + SUITS[NAMES[card][-1]]
