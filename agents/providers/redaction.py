"""Taking a key and the values of extra headers out of whatever an endpoint sends back."""

import re
from collections.abc import Iterable
from html.entities import codepoint2name

HIDDEN = "[key]"
_LONG_KEY = 8
"""The length from which a key is redacted anywhere in a text.

A shorter key can be part of an ordinary word, so it is looked for only as a whole word.
"""
_SHORTEST_IN_A_REPLY = 3
_ORDINARY_VALUE = re.compile(r".{0,7}|[A-Za-z ]{0,15}")
"""A header's value such as "true" or "production", which a model may well write by itself."""


class Secrets:
    """The secrets that one request carried."""

    def __init__(self, key: str = "", header_values: Iterable[str] = ()) -> None:
        values = set(header_values)
        values |= {value.partition(" ")[2] for value in values}  # The token of "Bearer token".
        self._key = key
        # The longest goes first, since one may hold another.
        self._all = sorted(values | {key}, key=len, reverse=True)

    def out_of_error(self, text: str) -> str:
        for secret in self._all:
            text = from_error(text, secret)
        return text

    def out_of_reply(self, text: str) -> str:
        for secret in self._all:
            if secret == self._key or not _ORDINARY_VALUE.fullmatch(secret):
                text = from_reply(text, secret)
        return text


def from_error(text: str, key: str) -> str:
    return re.sub(_pattern(key), HIDDEN, text) if key else text


def from_reply(text: str, key: str) -> str:
    """Redact a key from a model's reply, but never so that a short key spoils a move.

    Servers that need no key are often given one such as "1" or "none".
    """
    if len(key) < _SHORTEST_IN_A_REPLY:
        return text
    outside_a_move = "" if len(key) >= _LONG_KEY else r"(?<!\[)"
    return re.sub(outside_a_move + _pattern(key), HIDDEN, text)


def _pattern(key: str) -> str:
    spelt = "".join(map(_spellings, key))
    if len(key) >= _LONG_KEY:
        return spelt
    return rf"(?:(?<![A-Za-z0-9])|(?<=%20)|(?<=%3[Dd])|(?<=\\n)){spelt}(?![A-Za-z0-9])"


def _spellings(character: str) -> str:
    """Return a regex for a character, plain or escaped (even repeatedly) for JSON, URLs or HTML."""
    code = ord(character)
    escaped = [rf"\\{{1,8}}(?:u00|x){code:02x}", f"%(?:25){{0,3}}{code:02x}"]
    escaped.append(
        f"&(?:amp;)?(?:#x0{{0,3}}{code:x}|#0{{0,3}}{code}|{codepoint2name.get(code, '#')});"
    )
    plain = re.escape(character) if character != " " else "[ +]"
    backslashes = "" if character.isalnum() else r"\\{0,8}"
    return f"(?:(?i:{'|'.join(escaped)})|{backslashes}{plain})"
