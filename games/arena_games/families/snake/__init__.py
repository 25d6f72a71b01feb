from dataclasses import replace

from arena_games.game import Game, weigh
from arena_games.options import Changes, Values, Whole, require

_MOST_SEATS = 15


def _fit(values: Values) -> Changes:
    width, height = values["width"], values["height"]
    most = width * height - _MOST_SEATS
    require(values["num_apples"] <= most, f"On this grid, num_apples must be at most {most}.")
    starts = (width - 2) * (height - 2)  # No snake starts at a wall.
    return {"max_players": min(_MOST_SEATS, starts)}


_MAIN = Game(
    id="Snake-v0-standard",
    number=70,
    family="Snake",
    rules=f"{__name__}.rules:Snake",
    description="Snakes move at once on one grid. Outlive the others, or else eat more apples.",
    move_format="Reply [up], [down], [left] or [right].",
    skills=weigh(spatial=5, planning=3, mind=1, adaptability=1),
    max_players=_MOST_SEATS,
    hidden=True,
    bots={"random": f"{__name__}.bots:any_free_cell", "reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    sets=["core", "balanced"],
    adjustable=[
        Whole("width", "The width of the grid", 4, 30),
        Whole("height", "The height of the grid", 4, 30),
        Whole("num_apples", "The apples", 1, 50),
        Whole("max_turns", "The limit on moves, by all seats together", 2, 2000),
    ],
    fit_options=_fit,
    differences=[
        "A snake dies on its second invalid move in a row, not its first.",
        "It then ranks below the snakes that crash in that round, wherever it sits.",
        "An apple never appears on another, or on a cell that a snake is entering.",
        "Snakes 10 to 14 are drawn as B to F, so that none looks like an apple.",
        "The turn limit ends the match only at the end of a round.",
        "The prompt explains the board's symbols and the turn limit.",
    ],
)

GAMES = [
    _MAIN,
    replace(_MAIN, id="Snake-v0", number=1520, sets=(), max_players=9),
    replace(_MAIN, id="Snake-v0-large", number=1521, sets=()),
]
