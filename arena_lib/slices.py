"""Splitting a large job into parts, so that moves can run in between."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

SLICE = 500


def in_slices(items: Iterable[T], size: int = SLICE) -> Iterator[list[T]]:
    """The items are read only as each slice is asked for."""
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part
