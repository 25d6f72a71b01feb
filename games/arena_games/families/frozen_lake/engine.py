"""Frozen Lake's solver, which takes the shortest way round the holes."""

from collections.abc import Sequence
from typing import Any

from arena_games.engines.shortest_paths import NEVER, ShortestPath, distances, steps_from


def _lengths(rules: Any, wanted: Sequence[str]) -> dict[str, float]:
    data = rules.data
    ice = {(r, c) for r, row in enumerate(data["grid"]) for c, at in enumerate(row) if at != "H"}
    away = distances([data["goal_pos"]], lambda cell: ice.intersection(steps_from(cell).values()))
    steps = steps_from(data["player_pos"])
    return {move: 1 + away.get(steps[move], NEVER) for move in rules.legal_moves()}


ENGINE = ShortestPath(lengths=_lengths)
