from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="LiarsDice-v0",
    number=6,
    family="LiarsDice",
    name="Liar's Dice",
    rules=f"{__name__}.rules:LiarsDice",
    description="Bid on everybody's hidden dice, and call the bids that you doubt.",
    move_format="Bid a quantity and a face, as in [Bid: 3, 4], or answer [Call].",
    skills=weigh(bluffing=2, uncertainty=2, mind=1),
    max_players=15,
    hidden=True,
    turn_cap=3000,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    prompting=Prompting(boards_are_events=True),
    drawing=f"{__name__}.drawing:DRAWING",
    engine=f"{__name__}.engine:ENGINE",
    sets=["core", "balanced"],
    adjustable=[Whole("num_dice", "The dice of each seat", 1, 15)],
    differences=[
        "More dice of a lower face is a higher bid, as the library's own prompt says.",
        "A bid cannot be for no dice, or for more than are in play. The prompt says so.",
    ],
)

GAMES = _MAIN.with_variants({"small": 1130, "large": 1131})
