"""Briscola's engine: the general search, to the end of the trick.

Once the deck is out, it looks to the end of the game.
"""

from arena_games.engines import Level
from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=10, levels=[Level(200)])
