import random
from collections import Counter
from functools import lru_cache

from arena_games import words
from arena_games.steps import View

_SHORTEST_WORD = 3
"""The shortest word that the random bot plays. Shorter entries are mostly abbreviations."""
_LONGEST_STRIDE = 1
"""The most letters by which the random bot lengthens the word. More would end a match too soon."""


def any_short_word(view: View, rng: random.Random) -> str:
    played = set(view["words"])
    length = max(view["min_length"], _SHORTEST_WORD)
    choices = [
        word
        for word in _spellable("".join(view["letters"]))
        if length <= len(word) <= length + _LONGEST_STRIDE and word not in played
    ]
    return f"[{rng.choice(choices)}]" if choices else "[I give up]"


def reference(view: View, rng: random.Random) -> str:
    """Play perfectly: leave an even number of words of every length that may still be played."""
    played = set(view["words"])
    left = [
        word
        for word in _spellable("".join(view["letters"]))
        if len(word) >= view["min_length"] and word not in played
    ]
    if not left:
        return "[I give up]"
    counts = Counter(map(len, left))
    length = max((length for length, count in counts.items() if count % 2), default=min(counts))
    return f"[{rng.choice([word for word in left if len(word) == length])}]"


@lru_cache(maxsize=256)
def _spellable(letters: str) -> list[str]:
    return sorted(word for word in words.dictionary() if not word.strip(letters))
