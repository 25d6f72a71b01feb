"""The general search, whose playouts are short and which soon proves the ending."""

from arena_games.engines import Level
from arena_games.engines.search import GeneralSearch

ENGINE = GeneralSearch(reference_budget=100, levels=tuple(map(Level, (400, 1200))))
