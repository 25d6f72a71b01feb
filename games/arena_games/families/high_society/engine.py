"""The general search, which tries each bid against many bids that the other might seal."""

from arena_games.engines import Level
from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=30, levels=[Level(90), Level(240), Level(1000)])
