"""Board and word games for two or more. Their numbers are from 2000 to 2999."""

from games.game import Game

GAMES: list[Game] = []

LEFT_OUT: dict[str, str] = {}
