"""The leaderboard, the players' pages and their charts."""
