from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="HighSociety-v0",
        number=3050,
        family="HighSociety",
        rules=f"{__name__}.rules:HighSociety",
        description="Bid money cards in secret for ten prestige cards. Only the winner pays.",
        move_format="Bid one of your money cards, as in [7].",
        skills=weigh(mind=3, planning=2, adaptability=1),
        hidden=True,
        turn_cap=200,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="short",
        differences=[
            "The prompt says that only prestige is scored, as it is in the library's code.",
            "If tied bids run on to the cap on moves, the most prestige wins.",
        ],
    )
]
