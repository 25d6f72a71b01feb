"""Running the games of the `textarena` library."""
