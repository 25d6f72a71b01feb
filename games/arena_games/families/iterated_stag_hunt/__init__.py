from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Changes, Switch, Values, Whole, require

PAYOFFS = {
    "single_stag_reward": 1,
    "mutual_hare_reward": 5,
    "single_hare_reward": 8,
    "mutual_stag_reward": 10,
}
"""The usual payoffs, from the worst outcome to the best."""


def _fit(values: Values) -> Changes:
    payoffs, are_dealt = [values[name] for name in PAYOFFS], values["randomize_payoff"]
    require(payoffs == sorted(set(payoffs)), f"A stag hunt needs {' < '.join(PAYOFFS)}.")
    require(
        not are_dealt or payoffs == [*PAYOFFS.values()],
        "With randomize_payoff the points are dealt, so they cannot be chosen.",
    )
    return {"chance": are_dealt}


_MAIN = Game(
    id="IteratedStagHunt-v0",
    number=6110,
    family="IteratedStagHunt",
    rules=f"{__name__}.rules:IteratedStagHunt",
    description="Talk, then choose in secret: the stag needs both hunters, and the hare only one.",
    move_format="While you talk, just speak. Then choose [Stag] or [Hare].",
    skills=weigh(mind=3, persuasion=3, bluffing=2, adaptability=2),
    talk=True,
    hidden=True,
    chance=False,
    turn_cap=90,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    options={"num_rounds": 5, "conversation_rounds": 3, **PAYOFFS, "randomize_payoff": False},
    adjustable=[
        Whole("num_rounds", "The rounds", 1, 100),
        Whole("conversation_rounds", "Each seat's turns to talk in a round", 0, 10),
        Whole("single_stag_reward", "The points for the stag alone", -100, 100),
        Whole("mutual_hare_reward", "The points when both take the hare", -100, 100),
        Whole("single_hare_reward", "The points for the hare alone", -100, 100),
        Whole("mutual_stag_reward", "The points when both take the stag", -100, 100),
        Switch("randomize_payoff", "Whether the points are dealt anew for each round"),
    ],
    fit_options=_fit,
    differences=[
        "The code and its text are our own, with the library's payoffs and rounds.",
        "A choice must name the stag or the hare. Anything else is an invalid move, not a hare.",
    ],
)

GAMES = [
    _MAIN,
    _MAIN.variant(
        "randomized", 6111, options={**_MAIN.options, "randomize_payoff": True}, chance=True
    ),
]
