from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Chopsticks-v0",
    number=2110,
    family="Chopsticks",
    rules=f"{__name__}.rules:Chopsticks",
    description="Add your fingers to the other player's hands until both reach five.",
    move_format="Tap a hand with one of yours, as in [attack 0 1], or regroup: [split 2 0].",
    skills=weigh(planning=1, logic=1),
    chance=False,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    length="short",
    adjustable=[Whole("max_turns", "The limit on moves, by all seats together", 2, 120)],
    differences=[
        "A split cannot put more than four fingers on a hand.",
        "The draw comes at the turn limit, and an invalid move cannot bring it on.",
        "The prompt gives the goal and the turn limit.",
    ],
)

GAMES = _MAIN.with_variants({"medium": 2111, "long": 2112})
