"""What pages call a game: "Connect Four (large)" for `ConnectFour-v0-large`."""

import re
from functools import lru_cache

from arena_games import catalog

_IRREGULAR = {
    "DontSayIt": "Don't Say It",
    "Game2048": "2048",
    "IteratedPrisonersDilemma": "Iterated Prisoner's Dilemma",
    "LiarsDice": "Liar's Dice",
    "ThreePlayerIPD": "Three-Player Prisoner's Dilemma",
}
"""Families whose title is not just their name with spaces between its words."""


@lru_cache(1024)
def game_title(game_id: str) -> str:
    """Anything that is not in the catalog is returned as it is."""
    if (game := catalog.games().get(game_id)) is None:
        return game_id
    title = _IRREGULAR.get(game.family) or _spaced(game.family)
    variant = re.sub(r"^.*?-v\d+-?", "", game.id)
    return f"{title} ({variant})" if variant else title


def _spaced(family: str) -> str:
    title = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", family)
    title = re.sub(r" (Of|And|The)(?= )", lambda word: word[0].lower(), title)
    return title.replace("Tic Tac Toe", "Tic-Tac-Toe").replace("Three Player", "Three-Player")
