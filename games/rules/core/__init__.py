"""The core games: each has views, a house bot and no known fault."""
