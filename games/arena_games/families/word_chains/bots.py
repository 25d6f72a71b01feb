import random
from collections import defaultdict
from functools import cache

from arena_games import words
from arena_games.steps import View


def any_word(view: View, rng: random.Random) -> str:
    """Play a random valid word.

    One always exists, as a word that none can follow has already won.
    """
    last = view["word"]
    return f"[{rng.choice(_by_start()[last[-1], len(last) + 1])}]"


@cache
def _by_start() -> dict[tuple[str, int], list[str]]:
    found = defaultdict(list)
    for word in sorted(words.dictionary()):
        found[word[0], len(word)].append(word)
    return found
