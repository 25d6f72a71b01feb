"""Users' text on its way to a terminal."""

import sys


def printable(text: str) -> str:
    """With escapes for what would drive the terminal, or what it cannot show."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)
