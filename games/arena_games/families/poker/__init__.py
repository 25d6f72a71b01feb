from arena_games.game import Game, Prompting, weigh
from arena_games.options import Values, Whole, require


def _fit(values: Values) -> None:
    require(
        values["small_blind"] < values["big_blind"] < values["starting_chips"],
        "Poker needs small_blind < big_blind < starting_chips.",
    )


_MAIN = Game(
    id="Poker-v0",
    number=68,
    family="Poker",
    rules=f"{__name__}.rules:Poker",
    description="No-limit Texas hold'em over a fixed number of hands. Most chips wins.",
    move_format="Reply [Fold], [Check], [Call], [Bet 40] or, to raise by 40, [Raise 40].",
    skills=weigh(uncertainty=3, bluffing=3, mind=2, planning=1, adaptability=1),
    max_players=15,
    hidden=True,
    turn_cap=3000,
    bots={"random": f"{__name__}.bots:loose_play", "reference": f"{__name__}.bots:reference"},
    prompting=Prompting(lists_some_moves=True),
    drawing=f"{__name__}.drawing:DRAWING",
    sets=["core", "balanced"],
    adjustable=[
        Whole("num_rounds", "The hands", 1, 200),
        Whole("starting_chips", "The chips of each seat", 3, 1000000),
        Whole("small_blind", "The small blind", 1, 10000),
        Whole("big_blind", "The big blind", 2, 20000),
    ],
    fit_options=_fit,
    differences=[
        "Hands are refereed by pokerkit, and the table and results are worded differently.",
        "A straight counts from its highest card.",
        "An all-in player wins only what it matched. The rest goes to side pots.",
        "The big blind may raise an unraised pot, and the seat after the button opens the flop.",
        "A bet or raise must be at least the big blind and the last raise, unless it is all-in.",
        "An all-in for less than a full raise does not let those who have acted raise again.",
        "Heads-up, the button is shown as the small blind. Players who are out are passed over.",
        "[All-in] and [Raise to 100] are understood.",
        "A second invalid move in a row folds the hand and puts the player and its chips out.",
        "Rewards stay between -1 and 1, and equal stacks share a rank.",
        "Players who lose their last chips in the same hand rank by what they began it with.",
    ],
)

GAMES = _MAIN.with_variants({"small": 1500, "long": 1501, "extreme": 1502})
