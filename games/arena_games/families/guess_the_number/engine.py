"""The solver of Guess the Number, which halves the range."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena_games.engines.guessing import Answers, Guessing, Symbols
from arena_games.engines.solving import Solver


def _hints(guesses: Symbols, secrets: Symbols) -> Answers:
    return np.asarray((secrets > guesses.T) + 2 * (secrets < guesses.T), np.int16)


_GUESSING = Guessing(_hints, lambda _, guesses: 2**guesses - 1)


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    moves, state = rules.legal_moves(), rules.state
    guesses = np.array([[int(move.strip("[]")) for move in moves]], np.uint16)
    candidates = np.array([rules.candidates()], np.uint16)
    merits = _GUESSING.merits(rules.game, guesses, candidates, state.turn, state.max_turns)
    return dict(zip(moves, merits, strict=True))


ENGINE = Solver(
    merits=_merits,
    method=(
        "Judged exactly, by the guesses that halving the range would still need after each one. "
        "A blunder wastes most of a guess, or more."
    ),
    blunder=0.045,
)
