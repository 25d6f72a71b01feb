"""Wordle's marks as numbers, and which words fit the marks so far."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena_games.engines.guessing import Answers, Guessing, Symbols, splitting_into

_DIGITS = str.maketrans("GYX", "012")
"""A table that turns a row of marks into the digits of a number in base 3."""


def _answers(guesses: Symbols, secrets: Symbols) -> Answers:
    """Return the marks of each guess against each secret, as numbers.

    A misplaced letter is marked only while the secret has one of it that is not spoken for.
    """
    missed = [guessed[:, None] != secret for guessed, secret in zip(guesses, secrets, strict=True)]
    answers = np.zeros(missed[0].shape, np.int16)
    for place, letters in enumerate(guesses[:, :, None]):
        spare = np.zeros(answers.shape, np.int8)
        for other, secret in enumerate(secrets):
            spare += missed[other] & (letters == secret)
            if other < place:
                spare -= missed[other] & (letters == guesses[other, :, None])
        answers *= 3
        answers += missed[place]
        answers += missed[place] & (spare <= 0)
    return answers


GUESSING = Guessing(_answers, splitting_into(25))


def as_symbols(words: Sequence[str]) -> Symbols:
    return np.frombuffer("".join(words).encode(), np.uint8).reshape(len(words), -1).T.copy()


def candidates(env: Any) -> Symbols:
    """Return those words of the list that secrets are dealt from which fit every row of marks."""
    fitting = as_symbols(env.word_list)
    for guess, marks in env.state.game_state["guess_history"]:
        answer = int("".join(marks).translate(_DIGITS), 3)
        fitting = GUESSING.fitting(fitting, as_symbols([guess]), answer)
    return fitting
