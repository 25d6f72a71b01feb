"""Cryptarithm's solver, which finds every solution of the sum and heads for the nearest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from arena_games.engines.shortest_paths import NEVER, ShortestPath

Digits = dict[str, int]


@lru_cache(maxsize=16)
def _solutions(addends: tuple[str, ...], result: str) -> list[Digits]:
    """Return every assignment of digits that makes the sum right.

    The sum is right if the digits, each times its letter's weight, add up to 0.
    """
    weights = Counter[str]()
    for sign, word in [*((1, word) for word in addends), (-1, result)]:
        for place, letter in enumerate(reversed(word)):
            weights[letter] += sign * 10**place
    letters = sorted(weights, key=lambda letter: -abs(weights[letter]))
    leading = {word[0] for word in (*addends, result)}

    def completed(digits: tuple[int, ...], total: int) -> Iterator[Digits]:
        if len(digits) == len(letters):
            yield dict(zip(letters, digits, strict=True))
            return
        letter, *later = letters[len(digits) :]
        lowest = 9 * sum(min(0, weights[each]) for each in later)
        highest = 9 * sum(max(0, weights[each]) for each in later)
        for digit in range(letter in leading, 10):
            after = total + digit * weights[letter]
            if digit not in digits and lowest <= -after <= highest:
                yield from completed((*digits, digit), after)

    return list(completed((), 0))


def _distance(given: Digits, solution: Digits, leading: set[str]) -> int:
    """Return the number of moves from the given digits to this solution.

    Each ring of letters that hold each other's digits adds one move. One letter of a ring steps
    aside to a free digit. If only 0 is free and all of the ring begin words, another letter must
    first go to 0 and later come back.
    """
    wrong = {digit: letter for letter, digit in given.items() if solution[letter] != digit}
    moves = len(solution) - len(given) + len(wrong)
    while wrong:
        start, letter = wrong.popitem()
        ring = {letter}
        while solution[letter] in wrong:
            ring.add(letter := wrong.pop(solution[letter]))
        if solution[letter] == start:
            moves += 3 if ring <= leading and len({0, *given.values()}) == 10 else 1
    return moves


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    env, lengths = rules.env, dict[str, float]()
    solutions = _solutions(tuple(env.addends), env.result)
    for move in rules.legal_moves():
        letter, digit = move.strip("[]").split()
        given = env.mapping | {letter: int(digit)}
        if len(given) == len(env.letters):
            lengths[move] = 1 if given in solutions else NEVER
        else:
            lengths[move] = 1 + min(_distance(given, each, env.first_letters) for each in solutions)
    return lengths


ENGINE = ShortestPath(
    lengths=_lengths,
    credit_after=lambda rules, move: 0.0,
    method=(
        "Judged by the moves that the nearest solution needs after each one. A wrong digit loses "
        "a little, since it can be changed. A blunder completes a wrong sum, or leaves no time."
    ),
)
