from arena_games.game import Game, Prompting, weigh
from arena_games.options import Values, Whole, require


def _fit(values: Values) -> None:
    require(
        values["min_distance"] <= values["max_distance"] <= values["max_turns"],
        "A ladder needs min_distance <= max_distance <= max_turns.",
    )


_MAIN = Game(
    id="WordLadder-v0",
    number=5320,
    family="WordLadder",
    rules=f"{__name__}.rules:WordLadder",
    description="Turn one word into another, a letter at a time, through real words.",
    move_format="Give the next word, as in [cold].",
    skills=weigh(planning=3, memory=2, patterns=1),
    min_players=1,
    max_players=1,
    turn_cap=220,
    prompting=Prompting(board_starts=r"Word Ladder History"),
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    adjustable=[
        Whole(
            "min_distance",
            "The fewest steps that the shortest ladder has",
            1,
            15,
            told="The shortest ladder has at least {} steps.",
        ),
        Whole(
            "max_distance",
            "The most steps that it has",
            1,
            15,
            told="The shortest ladder has at most {} steps.",
        ),
        Whole("max_turns", "The limit on moves", 1, 500),
    ],
    fit_options=_fit,
    differences=[
        "A level's distance is the shortest ladder through every word that may be played.",
        "The words come from Arena's lists, not from nltk.",
        "The move limit is stated and exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = _MAIN.with_variants({"medium": 5321, "hard": 5322})
