from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Switch, Values, Whole, require


def _fit(values: Values) -> Changes:
    length, numbers = values["code_length"], values["num_numbers"]
    require(
        length <= numbers or values["duplicate_numbers"],
        "Without duplicate_numbers, num_numbers must be at least code_length.",
    )
    example = " ".join(str(place % numbers + 1) for place in range(length))
    # The engine's own random bot needs no list of the codes.
    return {"move_format": f"Give the numbers of your guess, as in [{example}].", "bots": {}}


_MAIN = Game(
    id="Mastermind-v0",
    number=5130,
    family="Mastermind",
    rules=f"{__name__}.rules:Mastermind",
    description="Crack a code from how many numbers of each guess are right or misplaced.",
    move_format="Give the numbers of your guess, as in [2 1 4 5].",
    skills=weigh(logic=3, memory=1, uncertainty=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=120,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    adjustable=[
        Whole("code_length", "The length of the code", 2, 6),
        Whole("num_numbers", "The numbers to choose from", 2, 12),
        Whole("max_turns", "The guesses", 1, 100),
        Switch("duplicate_numbers", "Whether a code may repeat a number"),
    ],
    fit_options=_fit,
    differences=[
        "The move limit is exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = [
    _MAIN,
    _MAIN.variant("hard", 5131, bots={}),
    _MAIN.variant(
        "extreme",
        5132,
        move_format="Give the numbers of your guess, as in [2 1 4 12 4 9].",
        bots={},
    ),
]
