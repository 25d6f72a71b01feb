from arena_games.game import LISTED_MOVES_BOT, Game, weigh

_MAIN = Game(
    id="Minesweeper-v0",
    number=5050,
    family="Minesweeper",
    rules=f"{__name__}.rules:Minesweeper",
    description="Open every safe cell from the counts of nearby mines, guessing if you must.",
    move_format="Give a row and a column, as in [3 2].",
    skills=weigh(logic=3, spatial=1, uncertainty=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=300,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    differences=[
        "A mine ends the match. In the library it is only an invalid move.",
        "There is no move limit, so that the largest board can always be cleared.",
        "The opening says how many mines there are.",
    ],
)

GAMES = _MAIN.with_variants({"small": 5051, "medium": 5052, "hard": 5053})
