from arena_games.game import Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="SpellingBee-v0",
    number=10,
    family="SpellingBee",
    rules=f"{__name__}.rules:SpellingBee",
    description="Take turns to make words from a few letters, each no shorter than the last.",
    move_format="Give one word, as in [example], or concede with [I give up].",
    skills=weigh(patterns=2, memory=2, planning=1),
    turn_cap=3000,
    bots={"random": f"{__name__}.bots:any_short_word", "reference": f"{__name__}.bots:reference"},
    drawing=f"{__name__}.drawing:DRAWING",
    sets=["core", "balanced"],
    adjustable=[Whole("num_letters", "The letters that may be used", 3, 26)],
    differences=[
        "Words are checked against Arena's own dictionary.",
        "A player may concede with [I give up]. The prompt says so, and that letters may repeat.",
        "The letters always include a vowel and a consonant.",
    ],
)

GAMES = _MAIN.with_variants({"small": 1530, "large": 1531})
