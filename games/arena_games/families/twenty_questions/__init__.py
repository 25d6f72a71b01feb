from arena_games.game import Game, Judging, Prompting, weigh
from arena_games.options import Switch, Whole

_MAIN = Game(
    id="TwentyQuestions-v0",
    number=6030,
    family="TwentyQuestions",
    rules=f"{__name__}.rules:TwentyQuestions",
    description="Find the secret thing by asking a host up to twenty questions.",
    move_format="Ask one yes-or-no question, or make your only guess, as in [elephant].",
    skills=weigh(logic=4, uncertainty=3, planning=2, memory=1),
    min_players=1,
    max_players=1,
    talk=True,
    hidden=True,
    turn_cap=90,
    bots={"random": f"{__name__}.bots:ask_at_random"},
    options={"hardcore": False, "num_questions": 20},
    prompting=Prompting(lists_some_moves=True),
    judging=Judging(ballots=20, characters=300),
    adjustable=[
        Switch("hardcore", "Whether the secret is a rare thing"),
        Whole("num_questions", "The questions before the guess", 3, 100),
    ],
    differences=[
        "The rules and the word lists are our own. The lists are model-labelled.",
        "The site's panel hosts. It takes a majority to answer yes or no.",
        "The player is told only yes, no or unknown, so no question can make a host say the word.",
    ],
)

GAMES = [_MAIN, _MAIN.variant("hardcore", 6031, options={**_MAIN.options, "hardcore": True})]
