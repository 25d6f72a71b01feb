"""The core games of blind, simultaneous or betting play, with their variants."""

from games.game import Game

GAMES: list[Game] = []
