from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="UltimateTicTacToe-v0",
        number=2160,
        family="UltimateTicTacToe",
        rules=f"{__name__}.rules:UltimateTicTacToe",
        description="Nine boards in one, where your cell picks the board that your opponent plays.",
        move_format="Give a small board and a cell in it, each from 0 to 8, as in [7 8].",
        skills=weigh(planning=3, spatial=2, patterns=1),
        chance=False,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="long",
        differences=[
            "The game is drawn when no cell is left, even if some small boards were drawn.",
            "The prompt says how to win, and when the choice of board is free.",
        ],
    )
]
