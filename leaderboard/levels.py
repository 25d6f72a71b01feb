"""Where the games' levels stand on a board, by the ratings that ship with each game."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from arena_games import bots, catalog
from arena_games.bots import ratings

TOP = "Top level"


class Mark(NamedTuple):
    name: str
    elo: float

    @property
    def short_name(self) -> str:
        return "Top" if self.name == TOP else self.name.replace("Level ", "L")


def name_of(policy: str) -> str:
    """Return a level's name as a visitor reads it, such as "Level 3"."""
    return policy.replace("-", " ").capitalize()


@cache
def of_game(game_id: str) -> Mapping[str, float]:
    """Return the Elo points of each level above the random bot. A solo game's board has none."""
    game = catalog.games().get(game_id)
    rated = ratings.of_levels(game_id) if game and game.seats > 1 else {}
    return {level: rated[level] for level in bots.LEVELS[1:] if level in rated}


def marks(weights: Mapping[str, float]) -> list[Mark]:
    """Return the weighted mean of each level that all these games have, and of their top ones."""
    games = [(of_game(game), weight / sum(weights.values())) for game, weight in weights.items()]
    if not (games and all(levels for levels, _ in games)):
        return []
    found = [
        Mark(name_of(level), sum(share * levels[level] for levels, share in games))
        for level in bots.LEVELS
        if all(level in levels for levels, _ in games)
    ]
    if any(len(levels) > len(found) for levels, _ in games):
        found.append(Mark(TOP, sum(share * [*levels.values()][-1] for levels, share in games)))
    return found
