from arena_games.game import LISTED_MOVES_BOT, OPENSPIEL, Game, weigh

GAMES = [
    Game(
        id="Quoridor-v0",
        number=4270,
        family="Quoridor",
        rules=f"{__name__}.rules:Quoridor",
        needs=OPENSPIEL,
        description="Race your pawn across the board, and place walls to lengthen the other's way.",
        move_format="Name your pawn's new square, as in [e2], or a wall, as in [e3h] or [e3v].",
        skills=weigh(planning=4, spatial=5, logic=1),
        chance=False,
        turn_cap=660,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=["It is for two players, and is drawn at its 324th move, whatever that is."],
    )
]
