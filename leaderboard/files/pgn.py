"""The players and results of a PGN file, as a table.

The moves are not parsed, so any variant can be read. The `chess` package is not used, since it
knows no line numbers, and skips a game that no blank line parts from the one before.
"""

import re
from collections.abc import Iterator, Sequence

from leaderboard.files.saved_table import BadFile, Cells, Table, heading_key

_TAG = r'\[[ \t]*+(?P<tag>\w++)[ \t]*+["“](?P<value>[^\n]*?)["”][ \t]*\]'
_TOKEN = re.compile(
    rf"""{_TAG}
    | (?P<comment>\{{[^}}]*+\}}?)
    | ;.* | ^[%\#].*
    | (?P<broken>\[[ \t]*+(?:White|Black|Result)\b)
    | (?<!\S)(?P<end>1-0|0-1|1/2-1/2|½-½|\*)(?!\S)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_PLAYER_TAG = re.compile(r'\[[ \t]*White[ \t]*["“]', re.IGNORECASE)
_ENDS = {"1-0": "1-0", "0-1": "0-1", "1/2-1/2": "1/2-1/2", "½-½": "1/2-1/2"}


def is_pgn(text: str) -> bool:
    return bool(re.search(rf"(?m)^[ \t]*+{_TAG}", text[:100_000]))


class PgnTable(Table):
    headings = ("White", "Black", "Result")

    def __init__(self, text: str) -> None:
        self.text = text

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Cells]]:
        for line, tags, end in self._games():
            if missing := [side for side in ("White", "Black") if side.lower() not in tags]:
                raise BadFile(f"line {line}: this game has no {missing[0]} tag")
            result = tags.get("result", "").strip("*? ") or end
            if result in _ENDS and end in _ENDS and _ENDS[result] != _ENDS[end]:
                raise BadFile(f"line {line}: Result is {result}, but the moves end in {end}")
            tags["result"] = result
            yield line, tuple(tags[heading_key(column)] for column in columns)

    def _games(self) -> Iterator[tuple[int, dict[str, str], str]]:
        """Yield each game's first line, its tags, and the result that ends its moves."""
        tags: dict[str, str] = {}
        line, counted, first, end = 1, 0, 1, ""
        for token in _TOKEN.finditer(self.text):
            line, counted = line + self.text.count("\n", counted, token.start()), token.start()
            if token["broken"]:
                raise BadFile(f'line {line}: a tag must look like [White "Name"]')
            if (comment := token["comment"]) and _is_unclosed(comment):
                raise BadFile(f"line {line}: a comment is not closed")
            if tag := (token["tag"] or "").lower():
                if tags and (end or (tag in tags and tag in ("event", "white", "black", "result"))):
                    yield first, tags, end or "*"
                    tags = {}
                if not tags:
                    first, end = line, ""
                tags[tag] = re.sub(r'\\(["\\])', r"\1", token["value"]).strip()
            end = token["end"] or end
        if tags:
            yield first, tags, end or "*"


def _is_unclosed(comment: str) -> bool:
    """Return whether a comment runs on through later games, to the end of one of theirs."""
    return (not comment.endswith("}") or "{" in comment[1:]) and bool(_PLAYER_TAG.search(comment))
