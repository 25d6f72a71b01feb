"""Stand-ins for the nltk data that the library's word games would download.

With these in place those games import and run unchanged, on the words of `arena_games.words`.
"""

import sys
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from arena_games import words


class Corpus:
    """A stand-in for `nltk.corpus.words`. It holds only nouns, as games choose secrets from it."""

    @staticmethod
    def words(name: str = "en") -> Sequence[str]:
        return words.nouns(everyday=name == "en-basic")


class Dictionary:
    """A fast stand-in for the library's `EnglishDictionary`.

    The original takes seconds to build for each match.
    """

    def __init__(self, **_options: Any) -> None:
        words.dictionary()  # Load it now, so that no player's clock runs meanwhile.

    def is_english_word(self, word: str) -> bool:
        return word.lower() in words.dictionary()

    def get_all_words(self) -> frozenset[str]:
        return words.dictionary()


NLTK: Any = SimpleNamespace(
    download=lambda *_args, **_options: True,
    pos_tag=lambda tokens: [(token, "NN") for token in tokens],
    corpus=SimpleNamespace(words=Corpus),
)


def install() -> None:
    """Install the stand-ins process-wide, for plug-ins built on the real library's word games.

    Only a referee may call this.
    """
    sys.modules.update({"nltk": NLTK, "nltk.corpus": NLTK.corpus})
    from textarena.envs.utils import word_lists

    word_lists.EnglishDictionary = Dictionary
