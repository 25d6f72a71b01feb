from arena_games.game import LISTED_MOVES_BOT, OPENSPIEL, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="Hex-v0",
        number=4220,
        family="Hex",
        rules=f"{__name__}.rules:Hex",
        needs=OPENSPIEL,
        description="Join your two edges of a board of hexagons before your opponent joins theirs.",
        move_format="Name a cell, as in [f6]. The second move of the game may be [swap].",
        skills=weigh(planning=4, spatial=4, patterns=2),
        chance=False,
        turn_cap=250,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        options={"board_size": 11},
        adjustable=[Whole("board_size", "The side of the board", 4, 13)],
        differences=["A swap keeps the players' colours, and mirrors the first stone."],
    )
]
