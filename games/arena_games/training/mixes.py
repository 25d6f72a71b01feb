"""Reading the games that a trainer names."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena_games import catalog
from arena_games.environment import Environment

Games = str | Iterable[str | tuple[str, Mapping[str, Any]]]
"""Names of games or of sets. A pair is a game with options of its own."""


def environments_for(games: Games, options: Mapping[str, Any]) -> list[Environment]:
    """Return an undealt environment for each game. A game that is named twice gets two."""
    found = []
    for entry in [games] if isinstance(games, str) else games:
        name, own = entry if isinstance(entry, tuple | list) else (entry, {})
        found += [Environment(game.id, **{**options, **own}) for game in catalog.resolve([name])]
    if not found:
        raise ValueError("Name at least one game.")
    return found
