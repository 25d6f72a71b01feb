"""Escaping users' text before it is printed to a terminal."""

import sys


def printable(text: str) -> str:
    """Return the text with escapes for control characters and for what the terminal cannot show."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)
