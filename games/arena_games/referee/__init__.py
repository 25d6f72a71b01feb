"""Games run in child processes, so that one that crashes or hangs hurts no other."""
