"""The general search, in which each of the three seats plays for its own result."""

from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=100, levels=[])
