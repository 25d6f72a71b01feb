"""Which matches a run plays, who sits where, and when it stops."""
