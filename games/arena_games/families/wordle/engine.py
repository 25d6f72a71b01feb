"""Wordle's solver. It knows the list that secrets are dealt from, and guesses from that list."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any

from arena_games import words
from arena_games.engines import Position
from arena_games.engines.solving import Solver
from arena_games.families.wordle import clues


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    env, tried = rules.env, dict(rules.data["guess_history"])
    guesses = [word for word in env.word_list if word not in tried]
    guesses += [move.strip("[]") for move in wanted]
    merits = clues.GUESSING.merits(
        rules.game, clues.as_symbols(guesses), clues.candidates(env), len(tried), env.num_guesses
    )
    return {f"[{word}]": merit for word, merit in zip(guesses, merits, strict=True)}


@cache
def _guesses_of(length: int) -> list[str]:
    return sorted(f"[{word}]" for word in words.dictionary() if len(word) == length)


def _any_new_word(position: Position, rng: random.Random) -> str:
    guesses = _guesses_of(position.imagine(rng).rules.env.word_length)
    while True:
        if (guess := rng.choice(guesses)) not in position.earlier_actions:
            return guess


ENGINE = Solver(
    merits=_merits,
    random_move=_any_new_word,
    method=(
        "Judged by how each guess splits the nouns that the secret may still be, with an estimate "
        "of the guesses that each group needs. A blunder wastes most of a guess, or more."
    ),
    blunder=0.07,
)
