"""What is kept of a run beside its matches: its events, its manifest and its log."""
