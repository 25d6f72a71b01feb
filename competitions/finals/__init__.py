"""A final: who plays in it, its schedule, and what happens when an entry does not come."""
