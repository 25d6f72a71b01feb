from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import RARE_WORDS

_MAIN = Game(
    id="Hangman-v0",
    number=5310,
    family="Hangman",
    rules=f"{__name__}.rules:Hangman",
    description="Uncover a word before you have made six wrong guesses.",
    move_format="Guess a letter or the whole word, as in [e] or [light].",
    skills=weigh(patterns=3, uncertainty=2, memory=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=70,
    bots=LISTED_MOVES_BOT,
    prompting=Prompting(lists_some_moves=True),
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    length="short",
    adjustable=[RARE_WORDS],
    differences=[
        "A wrong word costs a try. In the library it is free, without limit.",
        "The words come from Arena's lists, not from nltk.",
    ],
)

GAMES = _MAIN.with_variants({"hardcore": 5311})
