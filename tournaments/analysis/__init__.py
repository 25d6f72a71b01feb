"""Analysing a run's matches: scores, ratings, verdicts and reports."""
