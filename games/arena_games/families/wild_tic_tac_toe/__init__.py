from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="WildTicTacToe-v0",
        number=2170,
        family="WildTicTacToe",
        rules=f"{__name__}.rules:WildTicTacToe",
        description="Either player may place X or O, and whoever completes a line wins.",
        move_format="Give a mark and a cell from 0 to 8, as in [X 4].",
        skills=weigh(planning=2, logic=2, adaptability=1),
        chance=False,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="short",
    )
]
