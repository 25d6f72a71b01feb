from arena_games.families.age_up.bots import ADVICE
from arena_games.game import Game, Prompting, weigh
from arena_games.options import Whole


def _start(food: int, wood: int, population: int) -> dict[str, int]:
    return {"turns": 60, "food": food, "wood": wood, "population": population}


_MAIN = Game(
    id="AgeUp-v0",
    number=5900,
    family="AgeUp",
    rules=f"{__name__}.rules:AgeUp",
    description="Gather food and wood, grow a town, and take it through the ages in time.",
    move_format="Give orders, as in [gather wood 2] [build house] [train food], or [wait].",
    skills=weigh(planning=4, logic=1, adaptability=1),
    min_players=1,
    max_players=1,
    # A tournament may ask for 1,000 turns, and each may follow one invalid move.
    turn_cap=2010,
    rules_version=2,
    scored_alike_since=1,
    par=0.75,  # Only a town in the last age scores more.
    bots={"random": f"{__name__}.bots:any_orders", "reference": f"{__name__}.bots:build_order"},
    advice=ADVICE,
    prompting=Prompting(lists_some_moves=True),
    options=_start(200, 150, 8),
    adjustable=[
        Whole("turns", "The turns of a match", 1, 1000),
        Whole("food", "The food to start with", 0, 10000),
        Whole("wood", "The wood to start with", 0, 10000),
        Whole("population", "The villagers to start with", 1, 10),
    ],
    differences=["It is Arena's own game. The library has none of this name."],
)

GAMES = [
    _MAIN,
    _MAIN.variant("food-poor", 5901, options=_start(80, 200, 8)),
    _MAIN.variant("wood-poor", 5902, options=_start(300, 40, 8)),
    _MAIN.variant("late-start", 5903, options=_start(120, 120, 6)),
]
