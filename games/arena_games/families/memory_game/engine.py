"""Memory's engine, which turns the two cards that match most often in layouts that fit the past."""

from typing import Any

from arena_games.engines import Level
from arena_games.engines.likeliest import LikeliestFind


def _pairs(rules: Any, seat: int) -> list[str]:
    return list(rules.matching_moves())


ENGINE = LikeliestFind(finds=_pairs, reference_budget=2, levels=[Level(3), Level(40)])
