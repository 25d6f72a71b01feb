"""Board and word games for two or more."""
