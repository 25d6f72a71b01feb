from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="ConnectFour-v0",
    number=1000,
    family="ConnectFour",
    rules=f"{__name__}.rules:ConnectFour",
    description="Drop discs into columns until four of yours stand in a line.",
    move_format="Name a column, as in [col 3].",
    skills=weigh(planning=4, spatial=3, patterns=3),
    chance=False,
    turn_cap=400,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    engine=f"{__name__}.engine:ENGINE",
    length="short",
    sets=["core", "balanced"],
    adjustable=[Whole("num_rows", "The rows", 4, 20), Whole("num_cols", "The columns", 4, 20)],
)

GAMES = [
    *_MAIN.with_variants({"large": 1001}),
    _MAIN.variant("blind", 1002, skills=weigh(memory=5, spatial=3, planning=2), bots={}),
]
