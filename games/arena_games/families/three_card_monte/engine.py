"""The solver of Three Card Monte. Every swap is announced, so the ball's place is no secret."""

from collections.abc import Sequence
from typing import Any

from arena_games.engines.solving import Solver


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    return {move: float(move == f"[{rules.env.ball_pos}]") for move in rules.legal_moves()}


ENGINE = Solver(merits=_merits, method="Judged exactly. A wrong cup is a blunder.")
