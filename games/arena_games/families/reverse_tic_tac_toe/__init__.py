from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="ReverseTicTacToe-v0",
        number=2140,
        family="ReverseTicTacToe",
        rules=f"{__name__}.rules:ReverseTicTacToe",
        description="Tic-tac-toe in which three in a row loses.",
        move_format="Name a cell from 0 to 8, as in [4].",
        skills=weigh(planning=2, logic=2, adaptability=1),
        chance=False,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="short",
        differences=["The prompt is our own text."],
    )
]
