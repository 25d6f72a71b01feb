"""Settings, URLs, the servers and the `arena` command."""
