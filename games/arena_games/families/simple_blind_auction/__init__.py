from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="SimpleBlindAuction-v0",
    number=4050,
    family="SimpleBlindAuction",
    rules=f"{__name__}.rules:BlindAuction",
    description="Talk, then make sealed bids on items that each of you values differently.",
    move_format=(
        "In the conversation, just speak. Then give all your bids, as in [Bid on "
        "Item 0: 120] [Bid on Item 2: 75], or else [Pass]."
    ),
    skills=weigh(uncertainty=2, mind=2, bluffing=1, persuasion=1, planning=1),
    talk=True,
    hidden=True,
    turn_cap=50,
    bots=LISTED_MOVES_BOT,
    prompting=Prompting(lists_some_moves=True),
    adjustable=[
        Whole("starting_capital", "The coins of each seat", 50, 100000),
        Whole("num_items", "The items", 1, 15),
        Whole("conversation_rounds", "Each seat's turns to talk", 1, 10),
    ],
    differences=[
        "Only winning bids are paid.",
        "Bids with a fault, such as two on one item, are refused whole and may be made again.",
        "Bidding on nothing takes [Pass], which the other player cannot tell from a bid.",
    ],
)

GAMES = _MAIN.with_variants({"quick": 4051, "rich": 4052})
