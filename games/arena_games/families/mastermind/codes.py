"""The codes of Mastermind, and which of them fit the answers so far."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from arena_games.engines.guessing import Answers, Guessing, Symbols, splitting_into

Code = tuple[int, ...]


class Knowledge(NamedTuple):
    """All that the player has been told: the shape of the code, and the answers so far."""

    length: int
    numbers: int
    repeats: bool
    answered: tuple[tuple[Code, int], ...]

    @classmethod
    def of(cls, env: Any) -> "Knowledge":
        length = env.code_length
        answered = tuple(
            (tuple(each["guess"]), _answer(length, each["black"], each["black"] + each["white"]))
            for each in env.state.game_state["history"]
        )
        return cls(length, env.num_numbers, env.duplicate_numbers, answered)


def _answer(length: int, in_place: Any, anywhere: Any) -> Any:
    return (length - in_place) * (length + 1) + length - anywhere


def _answers(guesses: Symbols, secrets: Symbols) -> Answers:
    in_place = np.zeros((guesses.shape[1], secrets.shape[1]), np.int8)
    anywhere = in_place.copy()
    for guessed, secret in zip(guesses, secrets, strict=True):
        in_place += guessed[:, None] == secret
    for number in set(guesses.ravel().tolist()):
        own, theirs = ((each == number).sum(axis=0, dtype=np.int8) for each in (guesses, secrets))
        anywhere += np.minimum(own[:, None], theirs)
    return np.asarray(_answer(len(guesses), in_place.astype(np.int16), anywhere))


GUESSING = Guessing(_answers, splitting_into(7))


def as_symbols(codes: Sequence[Code]) -> Symbols:
    return np.ascontiguousarray(np.array(codes, np.uint8).T)


def as_codes(symbols: Symbols) -> list[Code]:
    return list(zip(*symbols.tolist(), strict=True))


@lru_cache(maxsize=64)
def candidates(known: Knowledge) -> Symbols:
    """Return the codes that fit every answer."""
    if known.answered:
        guess, answer = known.answered[-1]
        before = candidates(known._replace(answered=known.answered[:-1]))
        return np.ascontiguousarray(GUESSING.fitting(before, as_symbols([guess]), answer))
    if known.repeats:
        places = np.indices([known.numbers] * known.length, np.uint8)
        return places.reshape(known.length, -1) + np.uint8(1)
    return as_symbols(list(permutations(range(1, known.numbers + 1), known.length)))
