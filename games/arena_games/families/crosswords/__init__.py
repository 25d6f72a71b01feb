from arena_games.game import Game, weigh
from arena_games.options import RARE_WORDS, Whole

_MAIN = Game(
    id="Crosswords-v0",
    number=5300,
    family="Crosswords",
    rules=f"{__name__}.rules:Crosswords",
    description="Fill in three words from their clues, a letter at a time.",
    move_format="Give a row, a column and a letter, as in [4 2 e].",
    skills=weigh(memory=3, patterns=2, spatial=1),
    min_players=1,
    max_players=1,
    hidden=True,
    turn_cap=140,
    adjustable=[RARE_WORDS, Whole("num_words", "The words in the grid", 1, 8)],
    differences=[
        "A turn takes one letter, and there are always enough turns to fill the grid.",
        "Clues that give their word away or misstate its length are not dealt.",
        "The opening says that a wrong letter is an invalid move.",
    ],
)

GAMES = [
    _MAIN,
    _MAIN.variant(
        "hardcore", 5301, unranked_because="Some of the library's clues for rare words are wrong."
    ),
]
