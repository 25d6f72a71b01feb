"""The catalog, the rules, the bots and the referees. None of it needs Django."""
