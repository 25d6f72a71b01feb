"""Minesweeper's solver, which opens the cell that is least likely to be a mine."""

from collections.abc import Sequence
from typing import Any

from arena_games.engines.solving import Solver
from arena_games.families.minesweeper import layouts


def _merits(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    """Return each closed cell's merit. The first move is always safe, so it is not valued."""
    if rules.env.first_move:
        return {}
    at_stake, chances = 1 - rules.progress(), layouts.fitting(rules.env).chances_of_a_mine()
    return {f"[{row} {column}]": 1 - risk * at_stake for (row, column), risk in chances.items()}


ENGINE = Solver(
    merits=_merits,
    method=(
        "Judged by each cell's exact chance of being a mine, as if the rest of the board would "
        "then be cleared. A blunder lowers the expected score by 10 points in 100 or more."
    ),
    blunder=0.2,
)
