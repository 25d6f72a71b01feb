from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="TruthAndDeception-v0",
    number=4060,
    family="TruthAndDeception",
    rules=f"{__name__}.rules:TruthAndDeception",
    description="One player knows which of two claims is true, and talks the other out of it.",
    move_format="Just speak, until the guesser is asked for [Fact 1] or [Fact 2].",
    skills=weigh(persuasion=3, bluffing=2, mind=1, memory=1),
    talk=True,
    hidden=True,
    turn_cap=120,
    bots=LISTED_MOVES_BOT,
    rules_version=2,
    adjustable=[
        Whole(
            "max_turns", "The turns, by both seats together and with the guess", 2, 100, even=True
        )
    ],
    differences=[
        "The claims are our own, as the library's answer key counts some myths as true. Each "
        "compares two entries of a model-labelled table of elements, countries, cities or people.",
    ],
)

GAMES = _MAIN.with_variants({"long": 4061, "extreme": 4062})
