from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import WholeList

_MAIN = Game(
    id="Nim-v0",
    number=1010,
    family="Nim",
    rules=f"{__name__}.rules:Nim",
    description="Take any number from one pile. Whoever takes the last object wins.",
    move_format="Give a pile and how many to take, as in [0 3].",
    skills=weigh(logic=6, planning=3, patterns=1),
    chance=False,
    turn_cap=70,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    reviewer=f"{__name__}.review:REVIEWER",
    length="short",
    sets=["core", "balanced"],
    adjustable=[WholeList("piles", "The size of each pile", 1, 100, fewest=1, most=10)],
)

GAMES = _MAIN.with_variants({"medium": 1011, "large": 1012})
