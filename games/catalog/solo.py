"""Games for one player. Their numbers are from 5000 to 5999."""

from games.game import Game

GAMES: list[Game] = []

LEFT_OUT: dict[str, str] = {}
