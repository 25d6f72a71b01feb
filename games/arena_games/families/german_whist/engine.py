"""The general search, which plays each card to the end of its trick in many deals."""

from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=30, levels=[])
