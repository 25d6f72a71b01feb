"""Word Ladder's solver, which knows every word that may be played."""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from arena_games.engines import Position
from arena_games.engines.shortest_paths import ShortestPath
from arena_games.families.word_ladder.ladders import distances, neighbours

_distances = lru_cache(maxsize=8)(distances)


def _next_words(rules: Any) -> list[str]:
    word = rules.env.current_word
    return neighbours(len(word))[word]


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, int]:
    away = _distances(rules.env.target_word)
    return {f"[{word}]": 1 + away[word] for word in _next_words(rules)}


def _any_step(position: Position, rng: random.Random) -> str:
    return f"[{rng.choice(_next_words(position.imagine(rng).rules))}]"


ENGINE = ShortestPath(lengths=_lengths, random_move=_any_step)
