from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="TwoDollar-v0",
        number=4070,
        family="TwoDollar",
        rules=f"{__name__}.rules:TwoDollar",
        description="Agree how to split two dollars, each under secret instructions.",
        move_format=(
            "Say what you like, then [Accept], [Reject] or name your own share, "
            "as in [Propose $1.25]."
        ),
        skills=weigh(persuasion=3, mind=2, bluffing=1, adaptability=1),
        talk=True,
        hidden=True,
        turn_cap=100,
        bots=LISTED_MOVES_BOT,
        adjustable=[Whole("max_rounds", "The limit on turns, by both seats together", 4, 100)],
        differences=[
            "The prompt says how the match is won.",
            "Speech comes from its player, not from the game.",
            "Amounts are whole cents, and a concession of one cent always counts as one.",
            "A deal meets a deadline whichever player accepts it.",
            "An invalid move in the last round does not end the match.",
            "A seed deals the same instructions on every machine.",
        ],
    )
]
