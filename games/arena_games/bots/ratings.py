"""The measured ratings of a game's levels, which `arena-games rate` stores in its folder."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from arena_games import bots, catalog
from arena_games.game import Game, folder_of


def path_of(game: Game) -> Path:
    return folder_of(game.rules) / "levels.json"


def of_levels(game_id: str) -> dict[str, float]:
    """Return each policy's Elo points above the random bot, or {} if the game is not rated."""
    if not (levels := dict(measured(game_id).get("ratings", {}))):
        return {}
    game, other_names = catalog.games()[game_id], ("random", "reference", bots.STRONGEST)
    known = {name: level for name in other_names if (level := bots.level_of(game, name)) in levels}
    return levels | {name: levels[level] for name, level in known.items()}


def measured(game_id: str) -> dict[str, Any]:
    """Return all that is stored of the game's levels, such as the version of their engine."""
    game = catalog.games().get(game_id)
    return dict(_stored(path_of(game)).get(game_id, {})) if game else {}


def store(game: Game, facts: dict[str, Any]) -> None:
    """Add these facts to what is stored of the game's levels."""
    path = path_of(game)
    games = _stored(path) | {game.id: measured(game.id) | facts}
    path.write_text(json.dumps(dict(sorted(games.items())), indent=1) + "\n", "utf-8")
    _stored.cache_clear()


@cache
def _stored(path: Path) -> dict[str, dict[str, Any]]:
    return dict(json.loads(path.read_text("utf-8"))) if path.exists() else {}
