from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import OneOf, Whole

_MAIN = Game(
    id="LogicPuzzle-v0",
    number=5140,
    family="LogicPuzzle",
    rules=f"{__name__}.rules:LogicPuzzle",
    description="Work out from clues which items belong together, and mark every cell.",
    move_format="Give a row, a column and O for yes or X for no, as in [alice home O].",
    skills=weigh(logic=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=80,
    bots=LISTED_MOVES_BOT,
    adjustable=[
        OneOf("difficulty", "How hard the clues are", ("easy", "hard")),
        Whole("max_turns", "The limit on moves", 30, 500),
    ],
    differences=[
        "Clues are generated to fit one shuffled solution. The library's often fit several.",
        "A turn takes one mark, with its row and column in either order.",
        "The move limit is stated and exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = _MAIN.with_variants({"hard": 5141})
