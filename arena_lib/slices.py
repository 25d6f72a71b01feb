"""Splitting a large job into parts, so that moves can run in between."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

SLICE = 500


def in_slices(items: Iterable[T], size: int = SLICE) -> Iterator[list[T]]:
    """Yield the items in lists of up to `size`, reading them only as each list is asked for."""
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part
