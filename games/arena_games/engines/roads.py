"""How near a side is to joining opposite edges, on a board from `alpha_beta.bitboard`."""

from functools import cache, lru_cache


@cache
def cells(size: int) -> tuple[int, ...]:
    """Return the bit of each cell, row by row."""
    return tuple(1 << number + number // size for number in range(size * size))


@lru_cache(maxsize=2**16)
def stones_needed(size: int, own: int, empty: int) -> tuple[int, int]:
    """Return how many more stones a road needs in its easier direction, and then in the other.

    A direction that is blocked counts as one stone more than the board is wide.
    """
    top, bottom, left, right = _edges(size)
    down, across = _needed(size, own, empty, top, bottom), _needed(size, own, empty, left, right)
    return (down, across) if down < across else (across, down)


def lead(own: tuple[int, int], other: tuple[int, int]) -> float:
    """Return about how many stones one side is ahead, given what each side's roads need."""
    return other[0] - own[0] + (other[1] - own[1]) / 3


def _needed(size: int, own: int, empty: int, start: int, end: int) -> int:
    stride, reached, near = size + 1, 0, start
    for stones in range(size + 1):
        while True:
            near |= reached << 1 | reached >> 1 | reached << stride | reached >> stride
            if not near & own & ~reached:
                break
            reached |= near & own
        if reached & end:
            return stones
        reached |= near & empty
    return size + 1


@cache
def _edges(size: int) -> tuple[int, ...]:
    every = cells(size)
    return tuple(map(sum, (every[:size], every[-size:], every[::size], every[size - 1 :: size])))
