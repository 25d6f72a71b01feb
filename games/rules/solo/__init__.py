"""Rules of the games for one player."""

# The library's word games download data when imported, unless the stand-ins are there first.
import games.library  # noqa: F401
