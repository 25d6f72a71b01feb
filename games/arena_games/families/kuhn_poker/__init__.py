from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="KuhnPoker-v0",
    number=1100,
    family="KuhnPoker",
    rules=f"{__name__}.rules:KuhnPoker",
    description="Poker cut down to three cards and one bet. Most chips after a few rounds wins.",
    move_format="Answer [check], [bet], [call] or [fold].",
    skills=weigh(bluffing=4, uncertainty=3, mind=2, adaptability=1),
    hidden=True,
    turn_cap=160,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    prompting=Prompting(boards_are_events=True),
    drawing=f"{__name__}.drawing:DRAWING",
    engine=f"{__name__}.engine:ENGINE",
    length="short",
    sets=["core"],
    adjustable=[Whole("max_rounds", "The rounds", 1, 30)],
    differences=["Bets and calls go into the pot.", "No round is dealt after the last one."],
)

GAMES = _MAIN.with_variants({"short": 1101, "medium": 1102, "long": 1103, "extreme": 1104})
