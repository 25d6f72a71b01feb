"""Competitions: teams and their entries, playing through phases on ladders of their own."""
