"""The queue, live matches and their records."""
