"""The general search, which looks to the end of the trick, or of the game once the deck is out."""

from arena_games.engines import Level
from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=10, levels=[Level(200)])
