from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Values, Whole, require, without_engine

_SAFE_CELLS = 9
"""The number of cells that never hold a mine: the first move and those round it."""
_MOST_CELLS_SOLVED = 144


def _fit(values: Values) -> Changes:
    cells = values["rows"] * values["cols"]
    require(
        values["num_mines"] <= cells - _SAFE_CELLS,
        f"With {cells} cells, num_mines must be at most {cells - _SAFE_CELLS}.",
    )
    if cells > _MOST_CELLS_SOLVED:
        return without_engine(f"Its solver takes at most {_MOST_CELLS_SOLVED} cells.")
    return {}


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
    adjustable=[
        Whole("rows", "The rows", 3, 30),
        Whole("cols", "The columns", 3, 30),
        Whole("num_mines", "The mines", 1, 400),
    ],
    fit_options=_fit,
    differences=[
        "A mine ends the match. In the library it is only an invalid move.",
        "There is no move limit, so that the largest board can always be cleared.",
        "The opening says how many mines there are.",
    ],
)

GAMES = _MAIN.with_variants({"small": 5051, "medium": 5052, "hard": 5053})
