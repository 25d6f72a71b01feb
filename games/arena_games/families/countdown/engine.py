"""Countdown's solver, which works forwards from the numbers and backwards from the target."""

import operator
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

from arena_games.engines import solving

Numbers = tuple[int, ...]
"""A sorted tuple of numbers, so that equal sets share their cached results."""

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
_LARGEST = 1_000_000
_WORTHLESS_MISS = 100
_MOST_SEARCHED_FOR_A_MISS = 4
"""The most numbers left for which the nearest miss is searched.

With more, a miss is taken to be by 1, which it usually is.
"""


def _results(first: int, second: int) -> list[int]:
    """Return what one operation makes of the two, in either order."""
    found = [first + second, first - second, second - first, first * second]
    if second and not first % second:
        found.append(first // second)
    if first and not second % first:
        found.append(second // first)
    return found


def _partners(goal: int, number: int) -> list[int]:
    """Return the numbers that make the goal by one operation with this one."""
    found = [goal - number, goal + number, number - goal]
    if goal and number:
        found.append(goal * number)
        if not goal % number:
            found.append(goal // number)
        if not number % goal:
            found.append(number // goal)
    return found


@lru_cache(maxsize=1024)
def _splits(numbers: Numbers) -> list[tuple[Numbers, Numbers]]:
    """Return each way to take some of the numbers, with those that it leaves, fewest first."""
    places = range(len(numbers))
    return [
        (tuple(numbers[at] for at in taken), tuple(numbers[at] for at in places if at not in taken))
        for count in places
        for taken in combinations(places, count + 1)
    ]


def _allowed(numbers: set[int]) -> frozenset[int]:
    return frozenset([number for number in numbers if -_LARGEST <= number <= _LARGEST])


@lru_cache(maxsize=1024)
def _made_of(numbers: Numbers) -> frozenset[int]:
    """Return every result that uses all of these numbers."""
    found = set(numbers if len(numbers) == 1 else ())
    for some, rest in _splits(numbers):
        if rest and some <= rest:
            for first in _made_of(some):
                for second in _made_of(rest):
                    found.update(_results(first, second))
    return _allowed(found)


@lru_cache(maxsize=1024)
def _needed(target: int, numbers: Numbers) -> frozenset[int]:
    """Return every number that makes the target together with all of these."""
    found = set(() if numbers else [target])
    for some, rest in _splits(numbers):
        for goal in _needed(target, rest):
            for number in _made_of(some):
                found.update(_partners(goal, number))
    return _allowed(found)


def _completes(result: int, numbers: Numbers, target: int) -> bool:
    """Return whether the result is among those `_needed`, without listing them all."""
    for some, rest in _splits(numbers):
        made, needed = _made_of(some), _needed(target, rest)
        if len(made) < len(needed):
            if any(not needed.isdisjoint(_results(result, number)) for number in made):
                return True
        elif any(not made.isdisjoint(_partners(goal, result)) for goal in needed):
            return True
    return False


@lru_cache(maxsize=4096)
def _length(result: int, others: Numbers, target: int) -> int | None:
    """Return the fewest moves to the target, counting the one that has just made this result."""

    def lengths() -> Iterator[int]:
        if result == target:
            yield 1
        for some, _ in _splits(others):
            if target in _made_of(some):
                yield len(some)
        for some, _ in _splits(others):
            if _completes(result, some, target):
                yield len(some) + 1
                return

    return min(lengths(), default=None)


@lru_cache(maxsize=4096)
def _smallest_miss(numbers: Numbers, target: int) -> int:
    if len(numbers) > _MOST_SEARCHED_FOR_A_MISS:
        return 1
    return min(abs(made - target) for some, _ in _splits(numbers) for made in _made_of(some))


def _outcome(numbers: Sequence[int], move: str) -> tuple[int, Numbers]:
    """Return the move's result, and the numbers that it does not use."""
    *places, sign = move.strip("[]").split()
    first, second = map(int, places)
    others = sorted(number for at, number in enumerate(numbers) if at not in (first, second))
    return _OPERATIONS[sign](numbers[first], numbers[second]), tuple(others)


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    """Return the merit of each move.

    While the target can be reached, a move that misses it is valued only if it is wanted.
    """
    game, target, made = rules.game, rules.env.target, rules.state.turn
    moves = (*rules.legal_moves(), *wanted)
    outcomes = {move: _outcome(rules.env.numbers, move) for move in moves}
    lengths = {move: n for move, left in outcomes.items() if (n := _length(*left, target))}
    fewest = made + min(lengths.values(), default=0)
    merits = {move: solving.solved(game, made + n, fewest) for move, n in lengths.items()}
    for move in wanted if lengths else outcomes:
        if move not in lengths:
            result, others = outcomes[move]
            miss = _smallest_miss(tuple(sorted((result, *others))), target)
            merits[move] = solving.unsolved(game, max(rules.progress(), 1 - miss / _WORTHLESS_MISS))
    return merits


ENGINE = solving.Solver(
    merits=_merits,
    method=(
        "Judged by the fewest operations that reach the target after each move, or else by the "
        "nearest miss. A blunder puts the target out of reach, or adds 60 or more to the miss."
    ),
    blunder=0.4,
)
