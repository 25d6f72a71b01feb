from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Values, Whole, require


def _fit(values: Values) -> Changes:
    width, height = values["width"], values["height"]
    require(width * height >= 20, "width times height must be at least 20.")
    starts = (width - 2) * (height - 2)  # Nobody starts at a wall.
    return {"max_players": min(_MAIN.max_players, starts)}


_MAIN = Game(
    id="Surround-v0",
    number=2040,
    family="Surround",
    rules=f"{__name__}.rules:Surround",
    description="Everybody moves at once and leaves a deadly trail. The last to crash wins.",
    move_format="Give a direction: [up], [down], [left] or [right].",
    skills=weigh(spatial=3, planning=2, mind=1),
    max_players=9,
    hidden=True,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    adjustable=[
        Whole("width", "The width of the grid", 4, 30),
        Whole("height", "The height of the grid", 4, 30),
        Whole(
            "max_turns",
            "The limit on moves, by all seats together",
            2,
            2000,
            told="Once over {} moves have been made in all, the survivors tie.",
        ),
    ],
    fit_options=_fit,
    differences=[
        "A player is out on the second unreadable reply in a row, not the first.",
        "Players who forfeit in the same round tie, below those who crash in it.",
        "The prompt explains the board's symbols, and the final board is shown.",
    ],
)

GAMES = [
    _MAIN,
    _MAIN.variant("standard", 2041, max_players=15),
    _MAIN.variant("large", 2042, max_players=15),
]
