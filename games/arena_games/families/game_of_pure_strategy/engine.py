"""The general search, which tries each bid against many bids that the others might seal."""

from arena_games.engines import Level
from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=40, levels=[Level(400)])
