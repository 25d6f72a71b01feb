"""Games of building up an economy."""

from games.catalog.solo.entry import solo
from games.game import Prompting, weigh

GAMES = solo(
    "AgeUp",
    "age_up",
    number=5900,
    description="Gather food and wood, grow a town, and take it through the ages in time.",
    move_format="Give orders, as in [gather wood 2] [build house] [train food], or [wait].",
    skills=weigh(planning=4, logic=1, adaptability=1),
    prompting=Prompting(lists_some_moves=True),
    # A tournament may ask for 1,000 turns, and each may follow one invalid move.
    turn_cap=2010,
    bots={"random": "games.bots.age_up:any_orders", "reference": "games.bots.age_up:build_order"},
    differences=["It is Arena's own game. The library has none of this name."],
).with_variants({"food-poor": 5901, "wood-poor": 5902, "late-start": 5903})
