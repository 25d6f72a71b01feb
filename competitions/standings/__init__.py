"""A phase's standings, and the files that reproduce them."""
