from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="Cryptarithm-v0",
        number=5110,
        family="Cryptarithm",
        rules=f"{__name__}.rules:Cryptarithm",
        description="Give each letter a digit so that a sum written in letters is right.",
        move_format="Give a letter and its digit, as in [S 5].",
        skills=weigh(logic=4, planning=1),
        min_players=1,
        max_players=1,
        turn_cap=220,
        rules_version=2,
        bots=LISTED_MOVES_BOT,
        prompting=Prompting(board_starts=r"^\n\w+ \+"),
        engine=f"{__name__}.engine:ENGINE",
        counts_moves=True,
        adjustable=[
            Whole("num_digits", "The digits of each number that is added", 1, 8),
            Whole("max_turns", "The limit on moves", 10, 1000),
        ],
        differences=[
            "The seed deals the sum, and any solution counts. The library has SEND + MORE alone.",
            "Only a correct sum scores. The library pays for any digit that is assigned.",
            "The move limit is stated and exact. The library allows one move more.",
        ],
    )
]
