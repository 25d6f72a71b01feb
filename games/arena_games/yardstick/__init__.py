"""Measuring a player: suites, the assessment of its matches, and its rating."""
