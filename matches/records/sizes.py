"""Reading matches a bounded number of bytes at a time. One move can hold most of a megabyte."""

from collections.abc import Iterable, Iterator, Sequence

from matches.models import Match

BYTES_AT_ONCE = 2**20
MOVES_AT_ONCE = 500
MOVES_OF_A_LARGE_MATCH = 4


def of(match: Match) -> int:
    """Return how many bytes the match's replies and actions hold."""
    return sum(map(sum, match.written))


def is_large(match: Match) -> bool:
    return of(match) > BYTES_AT_ONCE


def in_groups(matches: Sequence[Match]) -> Iterator[list[Match]]:
    """Yield the matches in groups small enough for one query. A large match comes alone."""
    group, moves, size = list[Match](), 0, 0
    for match in matches:
        moves, size = moves + match.move_count, size + of(match)
        if group and (moves > MOVES_AT_ONCE or size > BYTES_AT_ONCE):
            yield group
            group, moves, size = [], match.move_count, of(match)
        group.append(match)
    yield group


def stretches(match: Match) -> Iterable[tuple[int, int]]:
    """Return the first and last move number of each range in which a large match is read."""
    starts = range(0, match.move_count + 1, MOVES_OF_A_LARGE_MATCH)
    return ((first, first + MOVES_OF_A_LARGE_MATCH - 1) for first in starts)
