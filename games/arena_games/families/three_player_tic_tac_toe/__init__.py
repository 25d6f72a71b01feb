from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="ThreePlayerTicTacToe-v0",
        number=2150,
        family="ThreePlayerTicTacToe",
        rules=f"{__name__}.rules:ThreePlayerTicTacToe",
        description="Three players race to four in a row on a 5x5 board.",
        move_format="Name a cell from 0 to 24, as in [12].",
        skills=weigh(planning=2, spatial=2, mind=1, patterns=1),
        min_players=3,
        max_players=3,
        chance=False,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="short",
    )
]
