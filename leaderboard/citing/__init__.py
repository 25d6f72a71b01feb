"""Boards kept as of a date, with the results that reproduce them."""
