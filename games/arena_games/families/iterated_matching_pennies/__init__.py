from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="IteratedMatchingPennies-v0",
        number=4000,
        family="IteratedMatchingPennies",
        rules=f"{__name__}.rules:MatchingPennies",
        description="Over ten rounds, one player tries to match the other's secret coin.",
        move_format="Reply [heads] or [tails].",
        skills=weigh(patterns=2, mind=2, adaptability=1),
        hidden=True,
        chance=False,
        turn_cap=50,
        bots=LISTED_MOVES_BOT,
        length="short",
        adjustable=[Whole("num_rounds", "The rounds", 1, 200)],
    )
]
