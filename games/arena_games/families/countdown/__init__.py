from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="Countdown-v0",
        number=5100,
        family="Countdown",
        rules=f"{__name__}.rules:Countdown",
        description="Reach a target by arithmetic on six numbers.",
        move_format="Give two indices and an operator, as in [0 2 *] or [1 3 +].",
        skills=weigh(logic=3, planning=2),
        min_players=1,
        max_players=1,
        turn_cap=20,
        rules_version=2,
        bots=LISTED_MOVES_BOT,
        engine=f"{__name__}.engine:ENGINE",
        counts_moves=True,
        length="short",
        adjustable=[Whole("num_numbers", "The numbers that are dealt", 3, 6)],
        differences=[
            "The seed deals numbers and a target that they can reach. The library has one puzzle.",
            "A miss by 100 or more scores 0. The library pays for any number within 1,000.",
            "A match ended by invalid moves scores its progress. The library gives no number.",
        ],
    )
]
