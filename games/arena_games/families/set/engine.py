"""Set's solver. The board always holds a Set, so every later turn can score."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from arena_games.engines.solving import Solver


@lru_cache(maxsize=2048)
def _places(move: str) -> list[int]:
    return [int(number) - 1 for number in move.strip("[]").split(",")]


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    board, turns = rules.data["board"], rules.state.max_turns
    assured = rules.data["score"] + turns - rules.state.turn - 1

    def is_set(move: str) -> bool:
        first, second, third = _places(move)
        features = zip(board[first], board[second], board[third], strict=True)
        return 2 not in map(len, map(set, features))

    return {move: (assured + is_set(move)) / turns for move in (*rules.legal_moves(), *wanted)}


ENGINE = Solver(
    merits=_merits,
    method="Judged exactly. Three cards that are no Set are a blunder.",
    blunder=0.09,
)
