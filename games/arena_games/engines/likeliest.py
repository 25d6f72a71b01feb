"""The engine of a game in which a move either finds something that is hidden, or misses."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena_games.engines import Engine, Position


@dataclass(frozen=True, kw_only=True)
class LikeliestFind(Engine):
    """An engine that values a move by how likely it is to find something hidden.

    It redeals the secrets `budget` times, and counts each move's hits. It looks no further than
    this move, so its values are no guide to who wins.
    """

    finds: Callable[[Any, int], Iterable[str]]
    """Returns the moves that would find something, given an imagined match's rules and the seat."""

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        counts = Counter(dict.fromkeys(wanted, 0))
        rules = position.imagine(rng).rules
        for _ in range(budget):
            counts.update(self.finds(rules, position.seat))
            rules.redeal(position.seat, rng)
        return {move: 2 * count / budget - 1 for move, count in counts.items()}
