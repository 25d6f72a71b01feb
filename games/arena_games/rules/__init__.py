"""One `Rules` class for each family of games. Only referees import these modules."""

import arena_games.textarena_compat.recording  # noqa: F401 (some of the library's games download words on import without it)
