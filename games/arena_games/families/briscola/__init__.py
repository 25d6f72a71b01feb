from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="Briscola-v0",
        number=3000,
        family="Briscola",
        rules=f"{__name__}.rules:Briscola",
        description="Take tricks for the points in them, with trumps and no duty to follow suit.",
        move_format="Play a card by its position in your hand, as in [play 2].",
        skills=weigh(planning=1, memory=1, uncertainty=1),
        max_players=4,
        hidden=True,
        turn_cap=100,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        differences=[
            "The winner of a trick draws first.",
            "Three players play without the 2♣, and four hold three cards each.",
            "Rewards follow the order of the scores, and equal scores tie.",
        ],
    )
]
