from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="ThreeCardMonte-v0",
        number=5180,
        family="ThreeCardMonte",
        rules=f"{__name__}.rules:ThreeCardMonte",
        description="Follow a ball through a series of swaps, and say which cup it is under.",
        move_format="Give the number of a cup, as in [1].",
        skills=weigh(memory=3, spatial=1),
        min_players=1,
        max_players=1,
        turn_cap=10,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        length="short",
        adjustable=[Whole("num_cups", "The cups", 3, 20), Whole("steps", "The swaps", 1, 100)],
        differences=[
            "The guess is shown in the match's messages.",
            "A match ended by invalid moves scores 0. The library gives no number.",
        ],
    )
]
