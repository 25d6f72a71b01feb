from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Checkers-v0",
    number=2050,
    family="Checkers",
    rules=f"{__name__}.rules:Checkers",
    description="Simplified checkers, with optional captures and one jump a turn.",
    move_format="Give the row and column to move from, then to move to, as in [5 0 4 1].",
    skills=weigh(planning=3, spatial=2, patterns=1),
    chance=False,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    length="long",
    adjustable=[Whole("max_turns", "The limit on moves, by all seats together", 2, 1000)],
    differences=[
        "The prompt and the board are our own text.",
        "A player who cannot move on their turn loses.",
        "The draw comes at the turn limit, not a turn later.",
    ],
)

GAMES = _MAIN.with_variants({"long": 2051})
