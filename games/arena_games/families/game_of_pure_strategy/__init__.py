from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="GameOfPureStrategy-v0",
        number=3010,
        family="GameOfPureStrategy",
        rules=f"{__name__}.rules:GameOfPureStrategy",
        description="Bid in secret for thirteen prizes, spending each of your cards once.",
        move_format="Bid one card from your hand, as in [7] or [Q]. The ace is low.",
        skills=weigh(mind=3, planning=2, adaptability=1, memory=1),
        hidden=True,
        turn_cap=100,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="short",
    )
]
