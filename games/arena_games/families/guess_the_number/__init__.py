from arena_games.game import LISTED_MOVES_BOT, Game, weigh

_MAIN = Game(
    id="GuessTheNumber-v0",
    number=5120,
    family="GuessTheNumber",
    rules=f"{__name__}.rules:GuessTheNumber",
    description="Find a secret number from hints of higher and lower.",
    move_format="Give a number, as in [7].",
    skills=weigh(logic=3, memory=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=30,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    length="short",
    differences=[
        "The move limit is exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = _MAIN.with_variants({"hardcore": 5121})
