"""English for the word games, from packages that are pinned so that matches replay."""

from functools import cache
from importlib.resources import files

from spellchecker import SpellChecker

_TOO_COMMON = 300
"""How many of the commonest nouns are skipped as filler, such as "thing", "way" and "lot"."""
_EVERYDAY_NOUNS = 1500


@cache
def dictionary() -> frozenset[str]:
    """Return every word that a player may use, in lower case, with inflections."""
    return frozenset(_frequencies())


@cache
def nouns(*, everyday: bool = True) -> tuple[str, ...]:
    """Return the words to deal as secrets, commonest first: everyday nouns, or rare ones too."""
    known = _frequencies()
    usable = _listed("nounlist") - _listed("profanitylist") - _listed("adjectivelist")
    found = (word for word in usable if word in known and len(word) > 2)
    ranked = sorted(found, key=lambda word: (-known[word], word))[_TOO_COMMON:]
    return tuple(ranked[:_EVERYDAY_NOUNS] if everyday else ranked)


@cache
def _frequencies() -> dict[str, int]:
    counts = SpellChecker().word_frequency.dictionary
    return {word: count for word, count in counts.items() if word.isascii() and word.isalpha()}


@cache
def lines_of(package: str, name: str) -> tuple[str, ...]:
    """Return the lines of one of a game's data files.

    Changing the file changes the game's rules.
    """
    return tuple((files(package) / name).read_text("utf-8").splitlines())


def _listed(name: str) -> set[str]:
    return set((files("wonderwords") / "assets" / f"{name}.txt").read_text("utf-8").splitlines())
