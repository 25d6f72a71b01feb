from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="IndianPoker-v0",
    number=3060,
    family="IndianPoker",
    rules=f"{__name__}.rules:IndianPoker",
    description="Bet on having the higher card, when you can see only your opponent's.",
    move_format="Reply [check], [bet 5], [call], [raise 5] or [fold].",
    skills=weigh(bluffing=3, uncertainty=3, mind=2),
    hidden=True,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    length="short",
    adjustable=[
        Whole("max_rounds", "The rounds", 1, 100),
        Whole("starting_chips", "The chips of each seat", 2, 1000),
    ],
    differences=[
        "A player who cannot match a bet may call all in.",
        "A player with no chip for the ante has lost.",
        "A check from the last round does not count towards this round's showdown.",
        "The pot and both players' chips are shown before every move.",
    ],
)

GAMES = _MAIN.with_variants({"short": 3061, "medium": 3062, "long": 3063, "extreme": 3064})
