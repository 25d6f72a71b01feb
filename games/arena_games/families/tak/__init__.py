from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Values, Whole, require


def _fit(values: Values) -> None:
    require(
        values["stones"] >= values["board_size"],
        "stones must be at least board_size, or they could make no road.",
    )


_MAIN = Game(
    id="Tak-v0",
    number=6100,
    family="Tak",
    rules=f"{__name__}.rules:Tak",
    description="Place and stack stones to build a road between opposite edges.",
    move_format="Place, as in [a1] or [Sa1], or move a stack, as in [2a1>11].",
    skills=weigh(planning=4, spatial=4, patterns=2),
    chance=False,
    turn_cap=410,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    engine=f"{__name__}.engine:ENGINE",
    options={"board_size": 4, "stones": 15, "capstones": 0},
    adjustable=[
        Whole("board_size", "The side of the board", 3, 8),
        Whole("stones", "The stones of each seat", 3, 50),
        Whole("capstones", "The capstones of each seat", 0, 2),
    ],
    fit_options=_fit,
    differences=[
        "The code is our own, and follows the published rules of Tak.",
        "Each player's first move places one of the opponent's stones, and the 4 by 4 board has "
        "no capstones.",
        "Moves are in Portable Tak Notation.",
        "After 200 moves, the flat stones are counted.",
    ],
)

GAMES = [
    _MAIN,
    _MAIN.variant("medium", 6101, options={"board_size": 5, "stones": 21, "capstones": 1}),
    _MAIN.variant(
        "hard", 6102, options={"board_size": 6, "stones": 30, "capstones": 1}, length="long"
    ),
]
