from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Blackjack-v0",
    number=5030,
    family="Blackjack",
    rules=f"{__name__}.rules:Blackjack",
    description="Play hands against the dealer, and score the share of them that you win.",
    move_format="Reply [Hit] or [Stand].",
    skills=weigh(uncertainty=3, logic=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=400,
    par=0.5,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    length="short",
    adjustable=[Whole("num_hands", "The hands", 1, 100)],
    differences=[
        "A drawn hand earns nothing, even in a match ended by invalid moves.",
        "The opening gives the dealer's rule and the scoring.",
    ],
)

GAMES = _MAIN.with_variants({"long": 5031})
