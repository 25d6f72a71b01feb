from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Number, SomeOf, Switch, Whole

_COLOURS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "brown", "gray", "black")

_MAIN = Game(
    id="Bandit-v0",
    number=5020,
    family="Bandit",
    rules=f"{__name__}.rules:Bandit",
    description="Try buttons that pay at unknown rates, then name the best one.",
    move_format="Name a button, as in [red].",
    skills=weigh(uncertainty=3, adaptability=1, memory=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=100,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    length="short",
    adjustable=[
        SomeOf("buttons", "The buttons", _COLOURS, fewest=2),
        Number(
            "p_gap",
            "The least lead of the best button's rate",
            0.01,
            0.7,
            told="The best button's mean is at least {} above every other.",
        ),
        Whole("num_turns", "The presses before the answer", 1, 200),
        Switch("include_summary", "Whether the results so far are summed up after each press"),
    ],
    differences=[
        "The best button scores 1 and any other 0. The library pays more for worse answers.",
        "A match ended by invalid moves scores 0, not -1.",
        "The opening says how to write a move.",
    ],
)

GAMES = _MAIN.with_variants({"hard": 5021})
