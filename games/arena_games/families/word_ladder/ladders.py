"""Which words are a step apart, and how many steps lie between two words."""

from collections import defaultdict
from functools import cache

from arena_games import words
from arena_games.engines import shortest_paths


@cache
def neighbours(length: int) -> dict[str, list[str]]:
    """Map each word of this length to the words that differ from it in one letter."""
    alike = defaultdict(list)
    for word in sorted(word for word in words.dictionary() if len(word) == length):
        for index in range(length):
            alike[f"{word[:index]}_{word[index + 1 :]}"].append(word)
    found: dict[str, list[str]] = defaultdict(list)
    for group in alike.values():
        for word in group:
            found[word] += [other for other in group if other != word]
    return dict(found)


def distances(start: str) -> dict[str, int]:
    return shortest_paths.distances([start], neighbours(len(start)).__getitem__)
