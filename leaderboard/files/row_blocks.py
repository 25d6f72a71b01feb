"""Rows in blocks, column by column, so that Python runs once for each block and not each row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple, TypeVar

# The line on which a row starts, and its cells in the wanted columns.
Rows = Iterator[tuple[int, tuple[str, ...]]]
Item = TypeVar("Item")

BATCH = 500


class Block(NamedTuple):
    lines: Sequence[int]
    columns: Sequence[Sequence[str]]

    def rows(self) -> Rows:
        return zip(self.lines, zip(*self.columns, strict=True), strict=True)


Blocks = Iterator[Block]


def batches(items: Iterator[tuple[int, Item]]) -> Iterator[tuple[Sequence[int], Sequence[Item]]]:
    """Group (line, item) pairs into batches, each with its lines and its items apart."""
    while True:
        batch: list[tuple[int, Item]] = []
        try:
            batch.extend(islice(items, BATCH))
        finally:
            # The items before an error go out first, as one of them may hold an earlier error.
            if batch:
                yield [line for line, _ in batch], [item for _, item in batch]
        if len(batch) < BATCH:
            return


def in_blocks(rows: Iterator[tuple[int, Sequence[str]]], places: Iterable[int]) -> Blocks:
    """Keeps the cells at `places`."""
    picks = [itemgetter(place) for place in places]
    for lines, batch in batches(rows):
        yield Block(lines, [list(map(pick, batch)) for pick in picks])
