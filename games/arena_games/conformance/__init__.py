"""What every game must do. `arena-games check` runs these on any game."""
