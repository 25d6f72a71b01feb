"""Mastermind's solver, which tries each guess against every code that still fits."""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from arena_games.engines import Position
from arena_games.engines.guessing import some_of
from arena_games.engines.solving import Solver
from arena_games.families.mastermind import codes
from arena_games.families.mastermind.codes import Code, Knowledge

_MOST_GUESSES = 360
"""The most guesses in a sample.

With more codes than this, the solver compares a sample of all codes and a sample of those that fit.
"""


@lru_cache(maxsize=4096)
def _action(code: Code) -> str:
    return f"[{' '.join(map(str, code))}]"


@lru_cache(maxsize=4)
def _usual_guesses(start: Knowledge) -> list[Code]:
    return codes.as_codes(some_of(codes.candidates(start), _MOST_GUESSES))


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    known = Knowledge.of(rules.env)
    candidates, tried = codes.candidates(known), dict(known.answered)
    guesses = [
        *_usual_guesses(known._replace(answered=())),
        *codes.as_codes(some_of(candidates, _MOST_GUESSES)),
        *(tuple(map(int, move.strip("[]").split())) for move in wanted),
    ]
    guesses = [guess for guess in dict.fromkeys(guesses) if guess not in tried]
    merits = codes.GUESSING.merits(
        rules.game, codes.as_symbols(guesses), candidates, len(tried), rules.state.max_turns
    )
    return dict(zip(map(_action, guesses), merits, strict=True))


def _any_new_code(position: Position, rng: random.Random) -> str:
    known = Knowledge.of(position.imagine(rng).rules.env)
    numbers, draw = range(1, known.numbers + 1), rng.choices if known.repeats else rng.sample
    while True:
        if (code := tuple(draw(numbers, k=known.length))) not in dict(known.answered):
            return _action(code)


ENGINE = Solver(
    merits=_merits,
    random_move=_any_new_code,
    method=(
        "Judged by how each guess splits the codes that still fit, with an estimate of the "
        "guesses that each group needs. A blunder wastes most of a guess, or more."
    ),
    blunder=0.045,
)
