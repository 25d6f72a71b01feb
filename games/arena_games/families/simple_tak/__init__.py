from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="SimpleTak-v0",
    number=84,
    family="SimpleTak",
    rules=f"{__name__}.rules:SimpleTak",
    description="Place stones to build an unbroken road between two opposite edges.",
    move_format="Name an empty cell, as in [12].",
    skills=weigh(spatial=5, planning=4, patterns=1),
    chance=False,
    turn_cap=130,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    engine=f"{__name__}.engine:ENGINE",
    drawing=f"{__name__}.drawing:DRAWING",
    length="short",
    sets=["core"],
    adjustable=[Whole("board_size", "The side of the board", 3, 10)],
)

GAMES = _MAIN.with_variants({"medium": 1040, "large": 1041, "extreme": 1042})
