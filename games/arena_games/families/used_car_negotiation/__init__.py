from dataclasses import replace

from arena_games.game import Game, Prompting, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="UsedCarNegotiation-v0",
    number=6140,
    family="UsedCarNegotiation",
    rules=f"{__name__}.rules:UsedCarNegotiation",
    description="Haggle over a car, without knowing the other side's limit.",
    move_format="Talk, and end with [Offer: 9000], [Accept] or [Reject] if you wish.",
    skills=weigh(persuasion=3, mind=3, bluffing=2, uncertainty=2),
    talk=True,
    hidden=True,
    turn_cap=50,
    bots={"random": f"{__name__}.bots:any_fair_price", "reference": f"{__name__}.bots:reference"},
    aliases=["UsedCar"],
    prompting=Prompting(lists_some_moves=True),
    options={"max_rounds": 10},
    adjustable=[Whole("max_rounds", "The turns of each seat", 1, 50)],
    differences=[
        "The code, the cars and each side's brief are our own, and model-labelled.",
        "Each side's limit is dealt at random, so it cannot be learnt from earlier matches.",
        "Whoever gains more against their own limit wins, and no deal is a draw.",
    ],
)

GAMES = [
    _MAIN,
    _MAIN.variant("strong-buyer", 6141, options={**_MAIN.options, "strong": ["Buyer"]}),
    _MAIN.variant("strong-seller", 6142, options={**_MAIN.options, "strong": ["Seller"]}),
    replace(
        _MAIN,
        id="UsedCar-v0-balanced",
        number=6143,
        options={**_MAIN.options, "strong": ["Buyer", "Seller"]},
    ),
]
