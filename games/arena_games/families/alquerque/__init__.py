from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="Alquerque-v0",
        number=2000,
        family="Alquerque",
        rules=f"{__name__}.rules:Alquerque",
        description="An ancestor of checkers: step forward and jump enemies on a 5x5 board.",
        move_format="Give the square to move from and the square to move to, as in [a2 a3].",
        skills=weigh(planning=3, spatial=2, logic=1),
        chance=False,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=[
            "A blocked player loses only when it is their turn.",
            "The prompt gives the directions of moves and says who wins.",
        ],
    )
]
