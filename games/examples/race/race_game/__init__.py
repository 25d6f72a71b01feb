from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Race-v0",
    number=10_000,
    family="Race",
    rules=f"{__name__}.rules:Race",
    description="Add 1 or 2 to a total. Whoever reaches the goal wins.",
    move_format="Answer [1] or [2].",
    skills=weigh(logic=3, planning=1),
    chance=False,
    length="short",
    options={"goal": 10},
    adjustable=[Whole("goal", "The total that wins", 1, 1000)],
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    # The reference bot is perfect. Without this line, the general search would add higher levels.
    engine=None,
    drawing=f"{__name__}.drawing:DRAWING",
)

GAMES = [_MAIN, _MAIN.variant("long", 10_001, options={"goal": 20})]
