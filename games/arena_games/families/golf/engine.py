"""The general search, which weighs the discard against many cards that it might draw."""

from arena_games.engines import Level
from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=10, levels=[Level(100)])
