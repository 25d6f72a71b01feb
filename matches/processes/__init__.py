"""How the site's processes know of each other: heartbeats, the leader, and news of changes."""
