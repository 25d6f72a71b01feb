"""The seat rotation, which evens out the luck of a deal in runs and in finals."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def rotations(order: Sequence[T], sides: Sequence[int] = ()) -> list[list[T]]:
    """Return a line-up for each side, such that everybody in `order` takes every side once.

    `order` has one player for each side. `sides` has the side of each seat, numbered from 0.
    Without it, each seat is a side.
    """
    count = len(order)
    return [
        [order[(side - shift) % count] for side in sides or range(count)] for shift in range(count)
    ]
