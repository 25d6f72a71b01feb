from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh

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
        differences=[
            "Some light is always on at the start.",
            "The reward is never below 0. The library's can fall below -1.",
            "The board comes without the library's mistaken percentage.",
            "A match ended by invalid moves scores 0, not its progress.",
        ],
    )
]
