"""A table that somebody saved in a file, whatever its format."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

MAX_BYTES = 500_000_000

Cells = tuple[str, ...]
Fit = Callable[[Sequence[str]], float]
"""Scores a row as the header. It is 1 or more if the row has all the headings that are needed."""


class BadFile(ValueError):
    """A file cannot be read. The message is one line, for the person who supplied it."""


class Table(ABC):
    headings: Sequence[str]
    line = 1
    """The line of the headings."""
    has_decimal_points = True
    """Whether the format suggests that 1.234 is a fraction, and not over a thousand."""

    @abstractmethod
    def rows(self, columns: Sequence[str]) -> Iterable[tuple[int, Cells]]:
        """Return the line on which each row starts, and its cells under these headings."""

    def distinct_rows(self, columns: Sequence[str]) -> Iterable[tuple[int, int, Cells]]:
        """Return each distinct row's first line, how often it occurs, and its cells."""
        found: dict[Cells, list[int]] = {}
        for line, cells in self.rows(columns):
            found.setdefault(cells, [line, 0])[1] += 1
        return ((line, count, cells) for cells, (line, count) in found.items())

    def place(self, column: str) -> int:
        """Return the position of a heading, which must be there only once."""
        keys = list(map(heading_key, self.headings))
        if keys.count(heading_key(column)) > 1:
            raise BadFile(f"line {self.line}: there are two {column} columns")
        return keys.index(heading_key(column))


@lru_cache(4096)
def heading_key(heading: str) -> str:
    """Return a heading, or a word in a cell, without its letter case, spaces and punctuation."""
    return re.sub(r"[\s_.:()\ufeff-]+", "", heading.casefold())


def quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "...")
