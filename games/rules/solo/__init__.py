"""Rules of the games for one player."""
