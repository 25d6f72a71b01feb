from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Values, Whole, without_engine

_ENGINE = f"{__name__}.engine:ENGINE"


def _fit(values: Values) -> Changes:
    score, moves = values["winning_score"], values["max_turns"]
    if score > 100 or moves > 200:
        return without_engine("Its solver takes a winning_score up to 100 and max_turns up to 200.")
    return {"engine": _ENGINE}


_MAIN = Game(
    id="PigDice-v0",
    number=52,
    family="PigDice",
    rules=f"{__name__}.rules:PigDice",
    description="Keep rolling to build a total, and bank it before a one wipes it out.",
    move_format="Answer [roll] or [hold].",
    skills=weigh(uncertainty=3, planning=1, adaptability=1),
    turn_cap=1200,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    engine=_ENGINE,
    length="short",
    sets=["core"],
    adjustable=[
        Whole("winning_score", "The score that wins", 5, 1000),
        Whole(
            "max_turns",
            "The limit on moves, by all seats together",
            2,
            5000,
            told="Once over {} moves have been made in all, the higher score wins as a turn ends.",
        ),
    ],
    fit_options=_fit,
)

_TOO_LONG_TO_SOLVE = {"long": 1111} | {str(150 + 50 * step): 1114 + step for step in range(8)}

GAMES = sorted(
    [
        *_MAIN.with_variants({"short": 1110, "50": 1112, "100": 1113}),
        *(_MAIN.variant(*each, engine=None) for each in _TOO_LONG_TO_SOLVE.items()),
    ],
    key=lambda game: game.number,
)
