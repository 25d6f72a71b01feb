"""The general search, which tries each direction and counts the room that it would leave."""

from arena_games.engines import Level
from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=12, levels=[Level(200)])
