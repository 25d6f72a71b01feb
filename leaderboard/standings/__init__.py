"""Standings and summaries, worked out from the whole history in the background."""
