"""Games for one player that turn on luck as well as judgement."""

from games.catalog.solo.entry import solo
from games.game import LISTED_MOVES_BOT, weigh

GAMES = [
    *solo(
        "Game2048",
        "game_2048",
        id="2048-v0",
        number=5000,
        description="Slide and merge equal tiles until one of them reaches the target.",
        move_format="Name a direction: [up], [down], [left] or [right].",
        skills=weigh(planning=3, spatial=2, uncertainty=1),
        turn_cap=3000,
        bots=LISTED_MOVES_BOT,
        differences=["Only the target tile scores 1. In the library a high score does too."],
    ).with_variants(
        {
            "ultra-easy": 5001,
            "mega-easy": 5002,
            "super-easy": 5003,
            "very-easy": 5004,
            "easy": 5005,
            "hard": 5006,
            "5x5": 5007,
            "6x6": 5008,
            "8x8": 5009,
            "10x10": 5010,
        }
    ),
    *solo(
        "Bandit",
        "bandit",
        number=5020,
        description="Try buttons that pay at unknown rates, then name the best one.",
        move_format="Name a button, as in [red].",
        skills=weigh(uncertainty=3, adaptability=1, memory=1),
        hidden=True,
        turn_cap=100,
        bots=LISTED_MOVES_BOT,
        differences=[
            "The best button scores 1 and any other 0. The library pays more for worse answers.",
            "A match ended by invalid moves scores 0, not -1.",
            "The opening says how to write a move.",
        ],
    ).with_variants({"hard": 5021}),
    *solo(
        "Blackjack",
        "blackjack",
        number=5030,
        description="Play hands against the dealer, and score the share of them that you win.",
        move_format="Reply [Hit] or [Stand].",
        skills=weigh(uncertainty=3, logic=1),
        hidden=True,
        turn_cap=400,
        bots=LISTED_MOVES_BOT,
        differences=[
            "A drawn hand earns nothing, even in a match ended by invalid moves.",
            "The opening gives the dealer's rule and the scoring.",
        ],
    ).with_variants({"long": 5031}),
    *solo(
        "Secretary",
        "secretary",
        number=5040,
        description="See values one at a time, and stop on the one you expect to be the highest.",
        move_format="Reply [accept] or [continue].",
        skills=weigh(uncertainty=3, planning=1),
        hidden=True,
        turn_cap=30,
        bots=LISTED_MOVES_BOT,
    ).with_variants({"long": 5041}),
    *solo(
        "Minesweeper",
        "minesweeper",
        number=5050,
        description="Open every safe cell from the counts of nearby mines, guessing if you must.",
        move_format="Give a row and a column, as in [3 2].",
        skills=weigh(logic=3, spatial=1, uncertainty=1),
        hidden=True,
        turn_cap=300,
        bots=LISTED_MOVES_BOT,
        differences=[
            "A mine ends the match. In the library it is only an invalid move.",
            "There is no move limit, so that the largest board can always be cleared.",
            "The opening says how many mines there are.",
        ],
    ).with_variants({"small": 5051, "medium": 5052, "hard": 5053}),
]
