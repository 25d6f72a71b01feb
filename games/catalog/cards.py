"""Card games. Their numbers are from 3000 to 3999."""

from games.game import Game

GAMES: list[Game] = []

LEFT_OUT: dict[str, str] = {}
