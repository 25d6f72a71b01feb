from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="Stratego-v0",
        number=2070,
        family="Stratego",
        rules=f"{__name__}.rules:Stratego",
        description="Hunt the enemy flag with an army whose ranks show only in battle.",
        move_format="Give the square to move from and the square to move to, as in [D0 E0].",
        skills=weigh(planning=3, uncertainty=2, memory=2, bluffing=1, spatial=1),
        hidden=True,
        turn_cap=2100,
        bots=LISTED_MOVES_BOT,
        length="long",
        adjustable=[Whole("max_turns", "The limit on moves, by all seats together", 2, 5000)],
        differences=[
            "A player's ranks are not shown to the opponent.",
            "Both armies are set out by the same method.",
            "A player who cannot move loses, and 1,000 turns are a draw.",
            "Defusing a Bomb, or moving from a lake, does not crash the game.",
            "The prompt gives the ranks and the correct rules of movement.",
        ],
    )
]
