"""Matchmaking: everything between a request to play and a new match."""
