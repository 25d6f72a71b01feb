from arena_games.game import LISTED_MOVES_BOT, OPENSPIEL, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="LeducPoker-v0",
        number=4250,
        family="LeducPoker",
        rules=f"{__name__}.rules:LeducPoker",
        needs=OPENSPIEL,
        description="Poker with six cards, one of them shared. Most chips after six hands wins.",
        move_format="Answer [check], [bet], [call], [raise] or [fold].",
        skills=weigh(bluffing=4, uncertainty=3, mind=2, adaptability=1),
        hidden=True,
        turn_cap=110,
        bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
        engine=None,
        aliases=["LeducHoldem"],
        length="short",
        options={"hands": 6},
        adjustable=[Whole("hands", "The hands", 1, 30)],
        differences=["A match is six hands, which the players begin in turn. Any lead wins it."],
    )
]
