"""What a game tells the reply parser about a turn, and what the parser returns."""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto

from arena_games.steps import Invalid

MAX_MOVE_LENGTH = 300
END_OF_ANSWER = "\x1e"
"""The character that replaces an answer's closing marker. Python counts it as white space."""

UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b\u202a-\u202e\u2060-\u2069\ufeff]")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"\u2192": "->"}
)


class Talk(Enum):
    """Whether a turn takes a move, speech or both."""

    NONE = auto()
    ONLY = auto()
    WITH_MOVE = auto()
    MOVE_OPTIONAL = auto()


@dataclass(frozen=True)
class Grammar:
    spell: Callable[[str], str | None]
    """Returns the game's own spelling of a move, legal or not, or None if the text is no move."""
    several: bool = False
    talk: Talk = Talk.NONE
    speakers: Collection[str] = ()
    """Other names that the game gives its seats."""
    may_precede: Callable[[str, str], bool] = lambda earlier, later: False
    """Returns whether two actions make one turn in that order, even with speech between them."""

    def move_in(self, text: str) -> str | None:
        """Return the action if the whole text is one move, ignoring spacing and emphasis."""
        if len(text) > MAX_MOVE_LENGTH:
            return None
        plain = unicodedata.normalize("NFKC", UNSEEN.sub("", text)).translate(_TYPOGRAPHY)
        whole = " ".join(plain.split())
        if "[" in whole or "]" in whole:
            return None
        bare = whole.lstrip("*_`'\"$ ").rstrip("*_`'\"$.! ")
        # What looks like emphasis may be part of the move, as in [0 2 *].
        return (self.spell(bare) if bare else None) or (
            self.spell(whole) if bare != whole else None
        )

    @property
    def takes_any_word(self) -> bool:
        """Whether any word reads as a move, so that a move must be marked to be told from prose."""
        return self.spell("thanks") is not None


@dataclass(frozen=True)
class Found:
    """An action, and where in the text it stands."""

    action: str
    start: int
    end: int


class NoActionError(Exception):
    def __init__(self, kind: Invalid, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


def ambiguous() -> NoActionError:
    return NoActionError(
        Invalid.UNREADABLE,
        "It is not clear which move you meant. End the reply with your move on a line of its own.",
    )
