"""One `Rules` class for each family of games. Only referees import these modules."""

import games.library  # noqa: F401 (some of the library's games download words on import without it)
