"""Running the `textarena` library's games without changing the library for anybody else.

`ta` is our private copy of it, and `random` draws from the generator of the match being played.
"""

from arena_games.textarena_compat.chance import random

__all__ = ["random"]
