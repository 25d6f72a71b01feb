"""The checks that every game must pass. `arena-games check` runs them on any game."""
