from arena_games.game import LISTED_MOVES_BOT, Game, weigh

GAMES = [
    Game(
        id="GermanWhist-v0",
        number=3030,
        family="GermanWhist",
        rules=f"{__name__}.rules:GermanWhist",
        description="Play for the face-up card to build a hand, and take most of the 26 tricks.",
        move_format="Play a card by the number shown beside it, as in [play 2].",
        skills=weigh(planning=3, memory=3, uncertainty=1, logic=1),
        hidden=True,
        turn_cap=150,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
    )
]
