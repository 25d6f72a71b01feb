"""From a request to play to a new match."""
