from arena_games.game import LISTED_MOVES_BOT, Game, Judging, Prompting, weigh
from arena_games.options import Whole

_DIFFERENCES = [
    "The rules are our own, and the 24 people are dealt anew for each match.",
    "There are 8 questions, not 20, so that they have to be good ones.",
]

_MAIN = Game(
    id="GuessWho-v0",
    number=6040,
    family="GuessWho",
    rules=f"{__name__}.rules:GuessWho",
    description="Find the secret one of 24 people by asking about their looks.",
    move_format="Ask about one trait, as in [red hair] or [glasses], or guess, as in [Ada].",
    skills=weigh(logic=4, uncertainty=3, memory=2, planning=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=50,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    length="short",
    options={"num_questions": 8},
    adjustable=[Whole("num_questions", "The questions before the guess", 1, 20)],
    differences=[
        *_DIFFERENCES,
        "Questions are about the listed traits and are answered by rule, so no model is needed. "
        "The judged variant takes any question.",
    ],
)

GAMES = [
    _MAIN,
    _MAIN.variant(
        "judged",
        6041,
        talk=True,
        move_format="Ask any yes-or-no question, name a trait as in [hat], or guess as in [Ada].",
        prompting=Prompting(lists_some_moves=True),
        judging=Judging(ballots=8, characters=300),
        differences=[
            *_DIFFERENCES,
            "The site's panel answers questions in the player's own words.",
        ],
    ),
]
