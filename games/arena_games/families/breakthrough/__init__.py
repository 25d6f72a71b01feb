from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Breakthrough-v0",
    number=2010,
    family="Breakthrough",
    rules=f"{__name__}.rules:Breakthrough",
    description="Race a piece to the far row, stepping straight ahead and capturing diagonally.",
    move_format="Give the square to move from and the square to move to, as in [a2a3].",
    skills=weigh(planning=3, spatial=2, patterns=1),
    chance=False,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    length="long",
    adjustable=[Whole("board_size", "The side of the board", 5, 16)],
    differences=[
        "A player who cannot move loses.",
        "The prompt describes the starting position, and the final board is shown.",
    ],
)

GAMES = [
    *_MAIN.with_variants({"tiny": 2011, "small": 2012, "large": 2013, "long": 2014}),
    _MAIN.variant(
        "blind",
        2015,
        description="Breakthrough from memory: the board is shown only at the end.",
        skills=weigh(memory=3, planning=2, spatial=2),
        bots={},
    ),
]
