"""Games of bargaining, bidding and trust. Their numbers are from 4000 to 4999."""

from games.game import Game

GAMES: list[Game] = []

LEFT_OUT: dict[str, str] = {}
