import math

from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Values, Whole, WholeList, require, without_engine

_ENGINE = f"{__name__}.engine:ENGINE"
_CELLS_A_BOX, _MOVES_A_BOX = 5, 10
"""The fewest cells and moves for each box.

With fewer, it takes too long to find a room that has every box off the goals.
"""
_MOST_POSITIONS = 300_000


def _fit(values: Values) -> Changes:
    (rows, columns), boxes = values["dim_room"], values["num_boxes"]
    inside, cells, moves = (rows - 2) * (columns - 2), _CELLS_A_BOX * boxes, _MOVES_A_BOX * boxes
    require(inside >= cells, f"For these num_boxes, dim_room needs {cells} cells inside its walls.")
    require(
        values["max_turns"] >= moves, f"For these num_boxes, max_turns must be at least {moves}."
    )
    if inside * math.comb(inside, boxes) > _MOST_POSITIONS:
        return without_engine("The room has too many positions for its solver to list.")
    return {"engine": _ENGINE}


_MAIN = Game(
    id="Sokoban-v0",
    number=5250,
    family="Sokoban",
    rules=f"{__name__}.rules:Sokoban",
    description="Push every box onto a goal, with no way to pull one back.",
    move_format="Name a direction: [up], [down], [left] or [right].",
    skills=weigh(planning=1, spatial=1),
    min_players=1,
    max_players=1,
    turn_cap=120,
    bots=LISTED_MOVES_BOT,
    engine=_ENGINE,
    counts_moves=True,
    adjustable=[
        WholeList("dim_room", "The rows and columns, with the walls", 5, 12, fewest=2, most=2),
        Whole("num_boxes", "The boxes", 1, 5),
        Whole("max_turns", "The limit on moves", 10, 200),
    ],
    fit_options=_fit,
    differences=[
        "The rooms are our own, and each can be solved within the move limit.",
        "The board says when the player is standing on a goal.",
        "The move limit is stated and exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

# The larger room has too many positions for the solver to list.
GAMES = [_MAIN, _MAIN.variant("medium", 5251, engine=None)]
