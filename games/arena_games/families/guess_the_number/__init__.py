from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Values, Whole, require


def _fit(values: Values) -> None:
    require(values["min_number"] < values["max_number"], "min_number must be below max_number.")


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
    adjustable=[
        Whole("min_number", "The lowest that the secret may be", 0, 999),
        Whole("max_number", "The highest that it may be", 1, 1000),
        Whole("max_turns", "The guesses", 1, 100),
    ],
    fit_options=_fit,
    differences=[
        "The move limit is exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = _MAIN.with_variants({"hardcore": 5121})
