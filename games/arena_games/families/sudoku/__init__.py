from arena_games.game import Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Sudoku-v0",
    number=5170,
    family="Sudoku",
    rules=f"{__name__}.rules:Sudoku",
    description="Fill the grid so that every row, column and box has each digit once.",
    move_format="Give a row, a column and a digit, as in [5 3 7].",
    skills=weigh(logic=3, patterns=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=160,
    adjustable=[
        Whole("clues", "The digits that are given, or more where one solution needs them", 20, 80)
    ],
    differences=[
        "The opening says that any digit which differs from the solution is an invalid move."
    ],
)

GAMES = _MAIN.with_variants({"very-easy": 5171, "easy": 5172, "medium": 5173, "hard": 5174})
