"""Word games for one player."""

from games.catalog.solo.entry import NO_CASHING_IN, STATED_LIMIT, solo
from games.game import LISTED_MOVES_BOT, Prompting, weigh

_OUR_WORDS = "The words come from Arena's lists, not from nltk."
_LONG_GUESS = "Give a word, as in [picture]."

_CROSSWORDS = solo(
    "Crosswords",
    "crosswords",
    number=5300,
    description="Fill in three words from their clues, a letter at a time.",
    move_format="Give a row, a column and a letter, as in [4 2 e].",
    skills=weigh(memory=3, patterns=2, spatial=1),
    hidden=True,
    turn_cap=140,
    differences=[
        "A turn takes one letter, and there are always enough turns to fill the grid.",
        "Clues that give their word away or misstate its length are not dealt.",
        "The opening says that a wrong letter is an invalid move.",
    ],
)

_WORDLE = solo(
    "Wordle",
    "wordle",
    number=5330,
    description="Find a word from which letters of each guess are right or misplaced.",
    move_format="Give a word, as in [apple].",
    skills=weigh(logic=2, patterns=2, memory=1),
    rules_version=2,
    hidden=True,
    turn_cap=30,
    differences=["A lost match is scored by its best guess, not its last.", _OUR_WORDS],
)

GAMES = [
    _CROSSWORDS,
    _CROSSWORDS.variant(
        "hardcore", 5301, unranked_because="Some of the library's clues for rare words are wrong."
    ),
    *solo(
        "Hangman",
        "hangman",
        number=5310,
        description="Uncover a word before you have made six wrong guesses.",
        move_format="Guess a letter or the whole word, as in [e] or [light].",
        skills=weigh(patterns=3, uncertainty=2, memory=1),
        prompting=Prompting(lists_some_moves=True),
        hidden=True,
        turn_cap=70,
        bots=LISTED_MOVES_BOT,
        differences=[
            "A wrong word costs a try. In the library it is free, without limit.",
            _OUR_WORDS,
        ],
    ).with_variants({"hardcore": 5311}),
    *solo(
        "WordLadder",
        "word_ladder",
        number=5320,
        description="Turn one word into another, a letter at a time, through real words.",
        move_format="Give the next word, as in [cold].",
        skills=weigh(planning=3, memory=2, patterns=1),
        prompting=Prompting(board_starts="Word Ladder History"),
        turn_cap=220,
        differences=[
            "A level's distance is the shortest ladder through every word that may be played.",
            _OUR_WORDS,
            STATED_LIMIT,
            NO_CASHING_IN,
        ],
    ).with_variants({"medium": 5321, "hard": 5322}),
    *_WORDLE.with_variants({"hardcore": 5331}),
    _WORDLE.variant("long", 5332, move_format=_LONG_GUESS),
    _WORDLE.variant("long-hardcore", 5333, move_format=_LONG_GUESS),
    *solo(
        "WordSearch",
        "word_search",
        number=5340,
        description="Find five listed words in a grid of letters.",
        move_format="Give the row and column of a word's first and last letters, as in [1 1 1 5].",
        skills=weigh(patterns=3, spatial=2),
        rules_version=2,
        turn_cap=60,
        differences=[
            "A word counts wherever the grid spells it, not only where it was placed.",
            "A turn takes one guess, and a word that is already found is refused.",
            _OUR_WORDS,
        ],
    ).with_variants({"hardcore": 5341}),
]
