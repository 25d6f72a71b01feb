from arena_games.game import Game, weigh
from arena_games.options import RARE_WORDS, Changes, Values, Whole

_EXAMPLES = {3: "cat", 4: "lamp", 5: "apple", 6: "garden", 7: "picture", 8: "elephant"}


def _fit(values: Values) -> Changes:
    return {"move_format": f"Give a word, as in [{_EXAMPLES[values['word_length']]}]."}


_MAIN = Game(
    id="Wordle-v0",
    number=5330,
    family="Wordle",
    rules=f"{__name__}.rules:Wordle",
    description="Find a word from which letters of each guess are right or misplaced.",
    move_format="Give a word, as in [apple].",
    skills=weigh(logic=2, patterns=2, memory=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=30,
    rules_version=2,
    scored_alike_since=1,
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    length="short",
    adjustable=[
        RARE_WORDS,
        Whole("word_length", "The letters of the word", 3, 8),
        Whole("num_guesses", "The guesses", 1, 30),
    ],
    fit_options=_fit,
    differences=[
        "A lost match is scored by its best guess, not its last.",
        "The words come from Arena's lists, not from nltk.",
    ],
)

GAMES = [
    *_MAIN.with_variants({"hardcore": 5331}),
    _MAIN.variant("long", 5332, move_format="Give a word, as in [picture]."),
    _MAIN.variant("long-hardcore", 5333, move_format="Give a word, as in [picture]."),
]
