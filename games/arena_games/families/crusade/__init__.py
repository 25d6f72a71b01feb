from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="Crusade-v0",
        number=2020,
        family="Crusade",
        rules=f"{__name__}.rules:Crusade",
        description="Two armies of chess knights have 40 moves to make the most captures.",
        move_format="Give the square to move from and the square to move to, as in [b1 c3].",
        skills=weigh(planning=3, spatial=3, patterns=1),
        chance=False,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="long",
    )
]
