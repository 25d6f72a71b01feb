from arena_games.game import Game, weigh
from arena_games.options import RARE_WORDS, Whole

_MAIN = Game(
    id="WordSearch-v0",
    number=5340,
    family="WordSearch",
    rules=f"{__name__}.rules:WordSearch",
    description="Find five listed words in a grid of letters.",
    move_format="Give the row and column of a word's first and last letters, as in [1 1 1 5].",
    skills=weigh(patterns=3, spatial=2),
    min_players=1,
    max_players=1,
    turn_cap=60,
    rules_version=2,
    scored_alike_since=1,
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    adjustable=[RARE_WORDS, Whole("num_words", "The words to find", 1, 5)],
    differences=[
        "A word counts wherever the grid spells it, not only where it was placed.",
        "A turn takes one guess, and a word that is already found is refused.",
        "The words come from Arena's lists, not from nltk.",
    ],
)

GAMES = _MAIN.with_variants({"hardcore": 5341})
