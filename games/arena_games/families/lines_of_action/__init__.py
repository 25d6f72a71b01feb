from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="LinesOfAction-v0",
        number=2030,
        family="LinesOfAction",
        rules=f"{__name__}.rules:LinesOfAction",
        description="Join all your pieces up, moving each as far as there are pieces in its line.",
        move_format="Give the square to move from and the square to move to, as in [b1b3].",
        skills=weigh(spatial=3, planning=3, logic=1),
        chance=False,
        turn_cap=3000,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="long",
        differences=[
            "A capture that connects only the opponent's pieces wins for the opponent.",
            "A player who cannot move loses.",
            "The starting position counts towards a draw by repetition.",
            "The prompt says how a game is drawn.",
        ],
    )
]
