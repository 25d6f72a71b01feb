from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Changes, Values, Whole


def _fit(values: Values) -> Changes:
    """Use our own rules on a grid over 10, since the library cuts a square such as A12 to A1."""
    return {"rules": f"{__name__}.rules:WideBattleship"} if values["grid_size"] > 10 else {}


_MAIN = Game(
    id="Battleship-v0",
    number=2100,
    family="Battleship",
    rules=f"{__name__}.rules:Battleship",
    description="Fire at a hidden fleet, and sink it before yours is sunk.",
    move_format="Give a row letter and a column number, as in [a4].",
    skills=weigh(uncertainty=3, spatial=2, logic=2),
    hidden=True,
    turn_cap=1700,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    prompting=Prompting(board_starts=r"(?:Your updated board:)?\s*\nPlayer \d's View"),
    adjustable=[Whole("grid_size", "The side of each grid", 5, 26)],
    fit_options=_fit,
)

GAMES = [
    *_MAIN.with_variants({"standard": 2101}),
    _MAIN.variant(
        "large",
        2102,
        rules=f"{__name__}.rules:WideBattleship",
        differences=["Shots are reported in our own words, so that A12 is not cut to A1."],
    ),
    _MAIN.variant(
        "extreme",
        2103,
        rules=f"{__name__}.rules:WideBattleship",
        differences=["Shots are reported in our own words, so that A12 is not cut to A1."],
    ),
]
