"""The general search, which plays each bet to the end of the round with many cards of its own."""

from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=1000, levels=[])
