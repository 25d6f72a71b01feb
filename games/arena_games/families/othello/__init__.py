from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Othello-v0",
    number=51,
    family="Othello",
    rules=f"{__name__}.rules:Othello",
    description="Trap lines of the other colour to flip them, and end with more discs.",
    move_format="Give a row and a column, as in [2, 3], or [pass] if you have no move.",
    skills=weigh(planning=2, spatial=2, patterns=1),
    chance=False,
    turn_cap=800,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    engine=f"{__name__}.engine:ENGINE",
    sets=["core"],
    adjustable=[Whole("board_size", "The side of the board", 4, 16, even=True)],
)

GAMES = [
    *_MAIN.with_variants({"tiny": 1030, "small": 1031, "big": 1032, "huge": 1033}),
    _MAIN.variant("hard", 1034, prompting=Prompting(hides_moves=True)),
]
