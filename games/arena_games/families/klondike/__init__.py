from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="Klondike-v0",
        number=6120,
        family="Klondike",
        rules=f"{__name__}.rules:Klondike",
        description="The classic patience: build all four suits up from the ace.",
        move_format="Give one move, as in [draw], [move W T1], [move T3 T5] or [move T1 F].",
        skills=weigh(planning=4, logic=2, uncertainty=2, memory=2),
        min_players=1,
        max_players=1,
        hidden=True,
        turn_cap=610,
        bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
        aliases=["Solitaire"],
        length="long",
        options={"max_turns": 300},
        adjustable=[Whole("max_turns", "The limit on moves", 1, 2000)],
        differences=[
            "The code and its text are our own.",
            "A turn is one move, and there are 300. A run moves as far as it fits, so needs no "
            "count.",
            "The game ends once the waste has been turned over twice with no other move.",
            "The reward is the share of the cards on the foundations, and none comes back down.",
        ],
    )
]
