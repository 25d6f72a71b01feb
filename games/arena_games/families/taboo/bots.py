"""Taboo's bot, which knows no meanings.

It gives clues by spelling, and guesses by those or by related cards.
"""

import random
import re
from collections import Counter
from functools import cache

from arena_games.bots.choosing import best
from arena_games.families.taboo.rules import all_cards, fold, mentions, names_of
from arena_games.steps import View

_SHORTEST_WORD = 4


def by_spelling(view: View, rng: random.Random) -> str:
    cards = all_cards()[view["category"]]
    if secret := view["secret"]:
        safe = [
            clue for clue in _clues(secret) if not mentions(clue, names_of(secret) + cards[secret])
        ]
        return rng.choice([clue for clue in safe if clue not in view["heard"]] or safe or ["..."])
    said = {
        word for clue in view["heard"] for word in fold(clue).split() if len(word) >= _SHORTEST_WORD
    }
    # A clue may not use its own card's taboo words, but it often uses those of a similar card.
    hinted = Counter(word for taboo in cards.values() if said & _words(*taboo) for word in {*taboo})

    def fit(card: str) -> tuple[bool, int, int]:
        spelling = sum(clue in view["heard"] for clue in _clues(card))
        related = sum(hinted[word] for word in {*cards[card]})
        return _guess(card) not in view["heard"], spelling, related

    return _guess(best([*cards], fit, rng))


@cache
def _words(*phrases: str) -> frozenset[str]:
    return frozenset(fold(" ".join(phrases)).split())


@cache
def _guess(card: str) -> str:
    return f"[{fold(names_of(card)[1])}]"


@cache
def _clues(card: str) -> list[str]:
    letters = re.sub(r"\W", "", _guess(card)).upper()
    return [
        f"It starts with {letters[0]}.",
        f"It ends with {letters[-1]}.",
        f"It has {len(letters)} letters.",
    ]
