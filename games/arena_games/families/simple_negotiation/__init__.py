from arena_games.game import Game, Prompting, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="SimpleNegotiation-v0",
    number=8,
    family="SimpleNegotiation",
    rules=f"{__name__}.rules:SimpleNegotiation",
    description="Haggle over five resources that each side values differently. Gain more to win.",
    move_format="Speak, and add any of [Accept], [Deny] or [Offer: 2 Wheat, 1 Ore -> 3 Sheep].",
    skills=weigh(persuasion=4, mind=3, planning=1, bluffing=1, adaptability=1),
    talk=True,
    hidden=True,
    turn_cap=100,
    bots={
        "random": f"{__name__}.bots:trade_at_a_profit",
        "reference": f"{__name__}.bots:reference",
    },
    prompting=Prompting(lists_some_moves=True),
    drawing=f"{__name__}.drawing:DRAWING",
    engine=f"{__name__}.engine:ENGINE",
    sets=["core", "balanced"],
    aliases=["negotiation"],
    adjustable=[Whole("max_turns", "The turns, by both seats together", 2, 100, even=True)],
    differences=[
        "An offer lapses unless it is accepted on the next turn.",
        "An invalid turn changes nothing: it makes no trade and does not end the match.",
        "Accepting when there is no offer, an unclear answer and two offers at once are invalid.",
        "An offer may ask for at most 99 of a resource.",
        "Speech is sent as a quoted description, because the stock client hides player actions.",
        "Each player is told its holdings after a trade.",
        "The prompt says who wins, and that Player 0 has a last turn in which to answer.",
    ],
)

GAMES = _MAIN.with_variants({"short": 1560, "long": 1561})
