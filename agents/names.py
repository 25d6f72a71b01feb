"""What a player or a team may be called, and which names look alike."""

import hashlib
import unicodedata
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import icu
from django.core.exceptions import ValidationError

MAX_NAME_LENGTH = 100
HUMANITY = "Humanity"
"""The name under which the standings show all people together."""
RESERVED_PREFIXES = ("house ", "guest ", "run #", "deleted player")
"""Prefixes that users' names cannot have.

So nobody can pose as a house bot or take a name that the site will hand out.
"""

_BLANKS = "\u2800\ufffc\U0001d159"
"""Characters that draw nothing, although Unicode counts them as symbols."""
_JOINERS = "\u200c\u200d"
"""The zero-width joiners, which Persian, the Indic scripts and some emoji need."""


class Skeletons(NamedTuple):
    """A name's confusable skeletons (Unicode's UTS 39). Names that share either look alike.

    There are two because case and shape do not commute. A Cyrillic capital en looks like H while
    its small letter looks like no Latin one, and a capital I looks like l but stands for i.
    """

    as_written: str
    in_lower_case: str

    def hashed(self) -> "Skeletons":
        """Return both skeletons hashed, for an index. A skeleton can be far longer than a name."""
        return Skeletons(*(hashlib.sha256(each.encode()).hexdigest()[:32] for each in self))


def name_key(name: str) -> str:
    """Return a key that is equal for names which differ only in case or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def skeletons(name: str) -> Skeletons:
    as_written = _skeleton(name_key(_skeleton(unicodedata.normalize("NFKC", name))))
    return Skeletons(as_written, _skeleton(name_key(name)))


def look_alike(one: str, other: str) -> bool:
    return any(a == b for a, b in zip(skeletons(one), skeletons(other), strict=True))


def is_reserved(name: str) -> bool:
    """Return whether the name looks like one of those that the site gives out itself."""
    prefixes = tuple(_spoof_checker().getSkeleton(0, each) for each in RESERVED_PREFIXES)
    return look_alike(name, HUMANITY) or any(each.startswith(prefixes) for each in skeletons(name))


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValidationError(f"A name must have 1 to {MAX_NAME_LENGTH} characters.")
    if any(_is_invisible(each, after=before) for before, each in pairwise(f" {name}")):
        raise ValidationError("A name cannot hold control or invisible characters.")
    if unicodedata.category(name[0]).startswith("M"):
        raise ValidationError("A name cannot begin with an accent or another combining mark.")
    if look_alike(name, HUMANITY):
        raise ValidationError(f"The name {HUMANITY} is kept for the site.")
    if is_reserved(name):
        raise ValidationError(
            'Names that begin with "House ", "Guest ", "Run #" or "Deleted player", or look as if '
            "they did, are kept for the site."
        )
    return name


def _is_invisible(character: str, after: str) -> bool:
    """Return whether a character draws nothing, and does not shape the one before it either."""
    is_selector = icu.Char.hasBinaryProperty(character, icu.UProperty.VARIATION_SELECTOR)
    if is_selector or character in _JOINERS:
        return after.isascii() or after == character
    is_ignorable = icu.Char.hasBinaryProperty(character, icu.UProperty.DEFAULT_IGNORABLE_CODE_POINT)
    return bool(is_ignorable) or character in _BLANKS or not character.isprintable()


def _skeleton(text: str) -> str:
    return " ".join(_spoof_checker().getSkeleton(0, text).split())


@cache
def _spoof_checker() -> Any:
    return icu.SpoofChecker()
