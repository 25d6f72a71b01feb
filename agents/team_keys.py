"""What a competition team's key looks like, and how to tell a mistyped one from other text."""

import re
import secrets
import string
import unicodedata

PREFIX = "team-"
DIGITS = 40

_EMAIL = re.compile(r"[^@]+@[^@]+\.[^@]+")
_MOST_OF_A_KEY = re.compile(r"team[\W_]?[0-9a-f]{30}")
_DIGITS_ALONE = re.compile(r"(?<![0-9a-f])[0-9a-f]{36,44}(?![0-9a-f])")
_PLACEHOLDER = re.compile(r"\W*(your)?[-_]?team[-_]?key\W*")
_STARTS_LIKE_A_KEY = re.compile(r"\W*team(?:[\W_]|(?=.{30}))(.*)")


def new(entropy: bytes | None = None) -> str:
    """Return a key made from these secret bytes, or else from random ones."""
    return PREFIX + (entropy or secrets.token_bytes(DIGITS // 2)).hex()[:DIGITS]


def normalise(typed: str) -> str:
    """Return the text in small letters, without spaces or invisible characters."""
    text = unicodedata.normalize("NFKC", typed).lower()
    return "".join(each for each in text if each.isprintable() and not each.isspace())


def holds_one(text: str) -> bool:
    """Return whether the text has a key in it, or so much of one that it must stay secret."""
    return bool(_MOST_OF_A_KEY.search(normalise(text)))


def looks_like_one(typed: str) -> bool:
    """Return whether text that could be an email or a key was meant as a key."""
    text = normalise(typed)
    if holds_one(text):
        return True
    if _EMAIL.fullmatch(text):
        return False
    if _DIGITS_ALONE.search(text) or _PLACEHOLDER.fullmatch(text):
        return True
    if not (start := _STARTS_LIKE_A_KEY.fullmatch(text)):
        return False
    rest = start[1]
    strays = sum(each not in string.hexdigits for each in rest)
    # Short labels such as team-1 and team-blue are somebody's name for themselves.
    return not rest or (len(rest) >= 4 and strays <= len(rest) // 8)


def why_unknown(typed: str) -> str:
    """Say what is wrong with text that is no team's key, without repeating any of it."""
    text, length = normalise(typed), len(PREFIX) + DIGITS
    if not text.startswith(PREFIX):
        fault = f"A key begins with {PREFIX}, and this does not"
    elif len(text) != length:
        fault = f"A key has {length} characters, and this has {len(text)}"
    elif any(each not in string.hexdigits for each in text.removeprefix(PREFIX)):
        fault = f"After {PREFIX} a key has only digits and the letters a to f"
    else:
        fault = "A character may be wrong, or the key may be for another site"
    return f"No team has that key. {fault}. Copy it again, or replace it on the team's page."
