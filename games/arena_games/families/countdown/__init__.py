from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="Countdown-v0",
        number=5100,
        family="Countdown",
        rules=f"{__name__}.rules:Countdown",
        description="Reach 532 by arithmetic on six numbers, which are the same in every match.",
        move_format="Give two indices and an operator, as in [0 2 *] or [1 3 +].",
        skills=weigh(logic=3, planning=2),
        min_players=1,
        max_players=1,
        chance=False,
        turn_cap=20,
        bots=LISTED_MOVES_BOT,
        length="short",
        differences=[
            "A near miss scores at most 0.99.",
            "A match ended by invalid moves scores its progress. The library gives no number.",
        ],
    )
]
