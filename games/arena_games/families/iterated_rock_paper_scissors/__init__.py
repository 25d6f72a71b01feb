from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="IteratedRockPaperScissors-v0",
        number=4020,
        family="IteratedRockPaperScissors",
        rules=f"{__name__}.rules:RockPaperScissors",
        description="Win more of nine rounds of rock, paper, scissors than your opponent.",
        move_format="Reply [rock], [paper] or [scissors].",
        skills=weigh(patterns=2, mind=2, adaptability=1),
        hidden=True,
        chance=False,
        turn_cap=50,
        bots=LISTED_MOVES_BOT,
        length="short",
        adjustable=[Whole("num_rounds", "The rounds", 1, 200)],
    )
]
