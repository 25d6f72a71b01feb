"""Ratings and standings. A match is known here only by its id."""
