"""Hangman's solver. It knows the list that secrets are dealt from."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from string import ascii_lowercase
from typing import Any

from arena_games.engines import solving
from arena_games.engines.guessing import TYPICAL_CREDIT

_SHARE_MISSED, _GROUPS_HIT = 0.4, 3
"""The share of words that a good letter is assumed to miss, and the groups that the rest form."""


@cache
def _found_by_move(count: int, tries: int) -> tuple[float, ...]:
    """Estimate how many of these candidates are found by the next move, and by each later one."""
    if not (count and tries):
        return ()
    if count <= 2:
        return 1, *_found_by_move(count - 1, tries - 1)
    missed = int(count * _SHARE_MISSED)
    hit = [(count - missed + group) // _GROUPS_HIT for group in range(_GROUPS_HIT)]
    groups = [_found_by_move(missed, tries - 1), *(_found_by_move(size, tries) for size in hit)]
    return 0, *map(sum, zip_longest(*groups, fillvalue=0))


@cache
def _places_of_letters(word: str) -> tuple[int, ...]:
    """Return a number for each letter of the alphabet, with a bit for each place that has it."""
    return tuple(
        sum(1 << at for at, own in enumerate(word) if own == letter) for letter in ascii_lowercase
    )


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    game, made, tries = rules.game, rules.state.turn, rules.data["tries_left"]
    candidates = rules.candidates()
    count, outlook = len(candidates), _found_by_move(len(candidates), len(candidates))
    fewest = made + sum(moves * found for moves, found in enumerate(outlook, 1)) / count
    at_once = solving.solved(game, made + 1, fewest)

    @cache
    def total(size: int, tries_left: int) -> float:
        """Return the sum of the merits of a group of candidates that this move leaves."""
        found = _found_by_move(size, tries_left)
        return (size - sum(found)) * solving.unsolved(game, TYPICAL_CREDIT) + sum(
            each * solving.solved(game, moves, fewest) for moves, each in enumerate(found, made + 2)
        )

    totals = {move: total(count, tries - 1) for move in wanted}
    totals |= {f"[{word}]": at_once + total(count - 1, tries - 1) for word in candidates}
    blanks = sum(1 << at for at, shown in enumerate(rules.data["current_board"]) if shown == "_")
    by_letter = zip(*map(_places_of_letters, candidates), strict=True)
    for letter, answers in zip(ascii_lowercase, by_letter, strict=True):
        if letter.upper() not in rules.data["guessed_letters"]:
            totals[f"[{letter}]"] = sum(
                at_once if places == blanks else total(size, tries - (not places))
                for places, size in Counter(answers).items()
            )
    return {move: merit / count for move, merit in totals.items()}


ENGINE = solving.Solver(
    merits=_merits,
    method=(
        "Judged by how each guess splits the nouns that the secret may still be, with an estimate "
        "of the guesses that each group needs. A blunder wastes most of a guess, or more."
    ),
    blunder=0.06,
)
