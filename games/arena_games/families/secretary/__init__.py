from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Secretary-v0",
    number=5040,
    family="Secretary",
    rules=f"{__name__}.rules:Secretary",
    description="See values one at a time, and stop on the one you expect to be the highest.",
    move_format="Reply [accept] or [continue].",
    skills=weigh(uncertainty=3, planning=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=30,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    length="short",
    adjustable=[Whole("N", "The values that are shown", 2, 100)],
)

GAMES = _MAIN.with_variants({"long": 5041})
