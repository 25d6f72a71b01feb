from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Values, Whole, require

_MOST_PRESSES = 15
"""The most random presses that a deal is made by."""


def _fit(values: Values) -> None:
    needed = min(_MOST_PRESSES, values["size"] ** 2)
    require(
        values["max_turns"] >= needed,
        f"At this size, max_turns must be at least {needed}, so that every deal can be solved.",
    )


GAMES = [
    Game(
        id="LightsOut-v0",
        number=5220,
        family="LightsOut",
        rules=f"{__name__}.rules:LightsOut",
        description="Turn every light off, when each press also flips the lights beside it.",
        move_format="Give a row and a column, as in [2 3].",
        skills=weigh(logic=2, spatial=2, planning=1),
        min_players=1,
        max_players=1,
        turn_cap=60,
        bots=LISTED_MOVES_BOT,
        prompting=Prompting(board_starts=r"^Moves left"),
        engine=f"{__name__}.engine:ENGINE",
        counts_moves=True,
        adjustable=[
            Whole("size", "The side of the grid", 2, 10),
            Whole("max_turns", "The limit on moves", 4, 500),
        ],
        fit_options=_fit,
        differences=[
            "Some light is always on at the start.",
            "The reward is never below 0. The library's can fall below -1.",
            "The board comes without the library's mistaken percentage.",
            "A match ended by invalid moves scores 0, not its progress.",
        ],
    )
]
