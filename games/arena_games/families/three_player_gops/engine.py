"""The general search, which tries each bid against many bids that the others might seal."""

from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=150, levels=[])
