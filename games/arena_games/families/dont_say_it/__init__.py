from arena_games.game import Game, weigh
from arena_games.options import RARE_WORDS, Whole

_MAIN = Game(
    id="DontSayIt-v0",
    number=3,
    family="DontSayIt",
    name="Don't Say It",
    rules=f"{__name__}.rules:DontSayIt",
    description="Steer a conversation until the other player says your secret word.",
    move_format="Just speak.",
    skills=weigh(mind=3, persuasion=3, bluffing=3, adaptability=1),
    talk=True,
    hidden=True,
    turn_cap=500,
    bots={"random": f"{__name__}.bots:ask_about_words", "reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    sets=["core", "balanced"],
    adjustable=[
        RARE_WORDS,
        Whole("max_turns", "The limit on turns, by both seats together", 2, 1000),
    ],
    differences=[
        "Words are dealt from Arena's own list of nouns.",
        "The two secret words are never the same.",
        "Only the whole word counts as saying it, not a longer word that contains it.",
        "The match lasts the turns that the prompt states, not one more.",
    ],
)

GAMES = [
    *_MAIN.with_variants({"hardcore": 1540}),
    # With no limit, two careful players would talk for ever.
    _MAIN.variant(
        "unlimited",
        1541,
        options={"max_turns": 200},
        differences=[*_MAIN.differences, "It is drawn after 200 turns."],
    ),
]
