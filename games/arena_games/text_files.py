"""Decoding a user's file as text, whatever its encoding."""

import chardet

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
"""The encodings that editors, spreadsheets and PowerShell write."""


class NotTextError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__("the text is damaged or in an unknown encoding; save it as UTF-8")
        self.line = line


def decode(data: bytes) -> str:
    """Detect the encoding and return the text, with no byte order mark and with plain newlines."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    try:
        text = data.decode(found["encoding"] or "utf-8-sig")
    except UnicodeDecodeError as error:
        raise NotTextError(data.count(b"\n", 0, error.start) + 1) from None
    # Looking for one character is many times faster than looking for two.
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
