from arena_games.game import LISTED_MOVES_BOT, Game, weigh

_MAIN = Game(
    id="PigDice-v0",
    number=52,
    family="PigDice",
    rules=f"{__name__}.rules:PigDice",
    description="Keep rolling to build a total, and bank it before a one wipes it out.",
    move_format="Answer [roll] or [hold].",
    skills=weigh(uncertainty=3, planning=1, adaptability=1),
    turn_cap=1200,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    length="short",
    sets=["core"],
)

GAMES = _MAIN.with_variants(
    {
        "short": 1110,
        "long": 1111,
        "50": 1112,
        "100": 1113,
        "150": 1114,
        "200": 1115,
        "250": 1116,
        "300": 1117,
        "350": 1118,
        "400": 1119,
        "450": 1120,
        "500": 1121,
    }
)
