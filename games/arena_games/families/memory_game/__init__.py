from arena_games.game import Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="MemoryGame-v0",
    number=2120,
    family="MemoryGame",
    rules=f"{__name__}.rules:MemoryGame",
    description="Turn over two cards at a time, and find more pairs than your opponent.",
    move_format="Give the row and column of each of two cards, as in [0 1 1 0].",
    skills=weigh(memory=4, uncertainty=1),
    hidden=True,
    bots={"random": f"{__name__}.bots:flip_any_two"},
    engine=f"{__name__}.engine:ENGINE",
    adjustable=[
        Whole("grid_size", "The side of the grid", 2, 8, even=True),
        Whole("max_turns", "The limit on moves, by all seats together", 2, 500),
    ],
    differences=[
        "The game ends at the turn limit, and an invalid move cannot end it early.",
        "The prompt gives the turn limit, and says that a match earns another turn.",
        "Cards after Z bear digits, not punctuation.",
    ],
)

GAMES = _MAIN.with_variants({"medium": 2121, "hard": 2122})
