from arena_games.game import LISTED_MOVES_BOT, OPENSPIEL, Game, weigh

GAMES = [
    Game(
        id="Go-v0",
        number=4210,
        family="Go",
        rules=f"{__name__}.rules:Go",
        needs=OPENSPIEL,
        description="Surround more of a 9 by 9 board than your opponent, and capture stones.",
        move_format="Name a point, as in [e5], or answer [pass].",
        skills=weigh(planning=4, spatial=3, patterns=3),
        chance=False,
        turn_cap=330,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        aliases=["Baduk", "Weiqi"],
        length="long",
        differences=[
            "Area is counted as the board stands, so dead stones must be captured before passing.",
            "A move that repeats an earlier board is allowed, unless it retakes a ko at once, and "
            "it draws the game.",
            "The board is counted after 162 moves at the latest.",
        ],
    )
]
