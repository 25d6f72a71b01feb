from arena_games.game import Game, weigh
from arena_games.options import RARE_WORDS, Whole

_MAIN = Game(
    id="Codenames-v0",
    number=65,
    family="Codenames",
    rules=f"{__name__}.rules:Codenames",
    description="Two spymasters lead their partners to the team's words with one-word clues.",
    move_format="A spymaster gives a clue, as in [ocean 2]. An operative says [wave] or [pass].",
    skills=weigh(mind=4, patterns=3, uncertainty=2, logic=1),
    min_players=4,
    max_players=4,
    teams=True,
    hidden=True,
    turn_cap=200,
    bots={
        "random": f"{__name__}.bots:any_clue_or_guess",
        "reference": f"{__name__}.bots:reference",
    },
    drawing=f"{__name__}.drawing:DRAWING",
    length="long",
    sets=["core"],
    adjustable=[
        RARE_WORDS,
        Whole("max_turns", "The limit on moves, by all seats together", 4, 500),
    ],
    differences=[
        "Words are dealt from Arena's own list of nouns.",
        "A clue that overlaps a board word, in any case, is an invalid move, not a lost match.",
        "A clue is one word of at most 20 letters, and its number is from 0 to 9.",
        "A team loses its turn on a second invalid move in a row, not on the first.",
        "Passes and the last guess of the match are announced.",
        "The limit is 80 moves, not 81, and the prompt states it.",
    ],
)

GAMES = _MAIN.with_variants({"hardcore": 1550})
