"""Battleship's engine, which fires where fleets that fit its shots most often have a ship."""

from typing import Any

from arena_games.engines import Level
from arena_games.engines.likeliest import LikeliestFind


def _hits(rules: Any, seat: int) -> list[str]:
    return list(rules.shots_that_would_hit(seat))


ENGINE = LikeliestFind(finds=_hits, reference_budget=2, levels=[Level(30)])
