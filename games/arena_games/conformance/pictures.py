"""Taking a family's picture from its playthrough."""

import json

from arena_games.conformance import playthroughs
from arena_games.drawings.pictures import path_of
from arena_games.game import Game
from arena_games.running_game import RunningGame
from arena_games.steps import View, view_for

LATEST_MOVE = 24


def taken(game: Game) -> View:
    """Return seat 0's view two thirds of the way through the playthrough, or by LATEST_MOVE."""
    setup, steps = playthroughs.recorded(game)[0]
    running = RunningGame(setup)
    step = running.opening()
    for recorded in steps[1 : min(len(steps) * 2 // 3, LATEST_MOVE + 1)]:
        step = playthroughs.replay(running, recorded)
    view = view_for(0, playthroughs.as_stored(step).views)
    return {"display": view["display"]} if "display" in view else view


def record(game: Game) -> None:
    path_of(game).write_text(json.dumps(taken(game), separators=(",", ":")) + "\n")
