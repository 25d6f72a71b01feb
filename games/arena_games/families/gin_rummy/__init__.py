from arena_games.game import LISTED_MOVES_BOT, OPENSPIEL, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="GinRummy-v0",
        number=4240,
        family="GinRummy",
        rules=f"{__name__}.rules:GinRummy",
        needs=OPENSPIEL,
        description="Draw and discard to make sets and runs, and knock when little is left over.",
        move_format="Answer [draw stock], [draw upcard], [pass], [discard 7h] or [knock Ks].",
        skills=weigh(planning=3, uncertainty=3, memory=2, patterns=2),
        hidden=True,
        turn_cap=700,
        bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
        engine=None,
        options={"hands": 2},
        adjustable=[Whole("hands", "The hands", 1, 10)],
        differences=[
            "A match is two hands, which the players begin in turn. There is no bonus for a game, "
            "a box or big gin.",
            "After a knock, melds and lay-offs are made for both players, to leave the least "
            "deadwood.",
            "A knock that only equals the other's deadwood scores nothing for either.",
            "The upcard that was just taken may be discarded.",
            "Whether you may knock is judged from the best melds of all eleven cards, so a rare "
            "knock that needs other melds is not offered.",
        ],
    )
]
