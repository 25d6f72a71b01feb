from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import OneOf, Values, Whole, require


def _fit(values: Values) -> None:
    most = 2 ** values["board_size"] ** 2
    require(
        values["target_tile"] <= most, f"At this board_size, target_tile must be at most {most}."
    )


_MAIN = Game(
    id="2048-v0",
    number=5000,
    family="Game2048",
    name="2048",
    rules=f"{__name__}.rules:Game2048",
    description="Slide and merge equal tiles until one of them reaches the target.",
    move_format="Name a direction: [up], [down], [left] or [right].",
    skills=weigh(planning=3, spatial=2, uncertainty=1),
    min_players=1,
    max_players=1,
    turn_cap=3000,
    rules_version=2,
    scored_alike_since=1,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    length="long",
    adjustable=[
        OneOf("target_tile", "The tile that wins", [2**power for power in range(3, 15)]),
        Whole("board_size", "The side of the board", 2, 10),
    ],
    fit_options=_fit,
    differences=[
        "Only the target tile scores 1. In the library a high score does too.",
        "A match with no valid move scores 0. The library pays for the tiles that it dealt.",
    ],
)

GAMES = _MAIN.with_variants(
    {
        "ultra-easy": 5001,
        "mega-easy": 5002,
        "super-easy": 5003,
        "very-easy": 5004,
        "easy": 5005,
        "hard": 5006,
        "5x5": 5007,
        "6x6": 5008,
        "8x8": 5009,
        "10x10": 5010,
    }
)

_TOO_LONG = "Reaching its target tile takes more than the 3,000 moves that a match may have."
LEFT_OUT = {
    "2048-v0-very-hard": _TOO_LONG,
    "2048-v0-extreme": _TOO_LONG,
    "2048-v0-3x3": "It cannot be won: no tile on a 3x3 board can pass 1024.",
}
