"""Word Search's solver, which reads each row and column for the listed words."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from arena_games.engines import Position
from arena_games.engines.shortest_paths import NEVER, ShortestPath


def _places(grid: Sequence[Sequence[str]], word: str) -> Iterator[str]:
    for at, (row, column) in enumerate(zip(grid, zip(*grid, strict=True), strict=True)):
        if (start := "".join(row).find(word)) >= 0:
            yield f"[{at} {start} {at} {start + len(word) - 1}]"
        if (start := "".join(column).find(word)) >= 0:
            yield f"[{start} {at} {start + len(word) - 1} {at}]"


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    env = rules.env
    missing = [word for word in env.placed_words if word not in env.correct_words]
    lengths: dict[str, float] = {
        move: len(missing) for word in missing for move in _places(env.game_board, word)
    }
    after_a_miss = len(missing) + 1 if env.num_incorrect_tries > 1 else NEVER
    for move in wanted:
        is_right = env.word_at([int(number) for number in move.strip("[]").split()])
        lengths[move] = len(missing) if is_right else after_a_miss
    return lengths


def _any_new_line(position: Position, rng: random.Random) -> str:
    rules = position.imagine(rng).rules
    places = range(len(rules.env.game_board))
    while True:
        at, (start, end) = rng.choice(places), sorted(rng.sample(places, 2))
        move = rng.choice([f"[{at} {start} {at} {end}]", f"[{start} {at} {end} {at}]"])
        if not rules.objection(move):
            return move


ENGINE = ShortestPath(
    lengths=_lengths,
    random_move=_any_new_line,
    limits_moves=False,
    method="Judged exactly. A wrong guess loses a little, and the last one allowed is a blunder.",
)
