from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Values, Whole, without_engine

_MOST_CELLS_SOLVED = 16


def _fit(values: Values) -> Changes:
    if values["rows"] * values["cols"] > _MOST_CELLS_SOLVED:
        return without_engine(f"Its solver takes at most {_MOST_CELLS_SOLVED} cells.")
    return {}


GAMES = [
    Game(
        id="Slitherlink-v0",
        number=5160,
        family="Slitherlink",
        rules=f"{__name__}.rules:Slitherlink",
        description="Draw one loop that runs along as many sides of each cell as its number says.",
        move_format="Give h or v, a row and a column, as in [h 0 1] or [v 2 0].",
        skills=weigh(logic=3, spatial=2),
        min_players=1,
        max_players=1,
        turn_cap=420,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        counts_moves=True,
        adjustable=[
            Whole("rows", "The rows", 2, 10),
            Whole("cols", "The columns", 2, 10),
            Whole("max_turns", "The limit on moves", 16, 1000),
        ],
        fit_options=_fit,
        differences=[
            "Only a closed loop scores 1, even when every number is satisfied.",
            "The opening says which edge a move names.",
            "The move limit is exact. The library allows one move more.",
            "A match ended by invalid moves scores 0. The library gives no number.",
        ],
    )
]
