"""A family's picture: one stored view, which the site draws small."""

import json
from pathlib import Path

from arena_games.game import Game, folder_of
from arena_games.steps import View


def path_of(game: Game) -> Path:
    return folder_of(game.rules) / "playthroughs" / f"{game.family.replace('/', '-')}.picture.json"


def stored(game: Game) -> View | None:
    path = path_of(game)
    return json.loads(path.read_bytes()) if path.exists() else None
