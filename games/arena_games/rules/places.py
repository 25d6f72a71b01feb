"""Results of games that end with a score for each seat."""

import math
from collections.abc import Sequence
from typing import Any


def rewards_by_place(scores: Sequence[Any]) -> list[float]:
    """Return rewards by rank, from 1 for the highest score to -1 for the lowest. Ties are equal."""
    return [
        sum((score > other) - (score < other) for other in scores) / (len(scores) - 1)
        for score in scores
    ]


def outlook_by_place(scores: Sequence[float], spread: float) -> list[float]:
    """Guess the rewards from the expected scores, where a lead of `spread` is fairly safe."""
    return [
        sum(math.tanh((score - other) / spread) for other in scores) / (len(scores) - 1)
        for score in scores
    ]


def finish(state: Any, scores: Sequence[int], lowest_wins: bool = False) -> None:
    listed = ", ".join(f"Player {seat}: {score}" for seat, score in enumerate(scores))
    best = "lowest" if lowest_wins else "highest"
    # The one way of ending that the library's two-player and multiplayer states share.
    state.set_draw(reason=f"Final scores ({best} wins): {listed}.")
    ranked = [-score for score in scores] if lowest_wins else scores
    state.rewards = dict(enumerate(rewards_by_place(ranked)))
