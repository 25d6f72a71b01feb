"""One `Rules` class for each family of games. Only referees import these modules."""
