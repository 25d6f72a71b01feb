from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="Chess-v0",
    number=0,
    family="Chess",
    rules=f"{__name__}.rules:Chess",
    description="Checkmate the other king before the moves run out.",
    move_format="Give a move in UCI or algebraic notation, as in [e2e4] or [Nf3].",
    skills=weigh(planning=4, spatial=2, patterns=2, logic=1, memory=1),
    chance=False,
    turn_cap=502,
    rules_version=2,
    scored_alike_since=1,
    bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
    prompting=Prompting(facts={"FEN": "fen"}),
    drawing=f"{__name__}.drawing:DRAWING",
    engine=f"{__name__}.engine:ENGINE",
    length="long",
    sets=["core", "balanced"],
    adjustable=[
        Whole("max_turns", "The limit on moves, by all seats together", 2, 1000, even=True)
    ],
    differences=[
        "The rules are our own, on the chess package, so the prompt and board read differently.",
        "Algebraic notation is accepted as well as UCI.",
        "The limit on moves, which the library ignores, ends the game in a draw.",
        "Threefold repetition and the fifty-move rule draw at once, as nobody can claim a draw.",
        "A move such as [e2e2] is an invalid move, not a crash.",
    ],
)

GAMES = [
    *_MAIN.with_variants({"long": 1020}),
    _MAIN.variant("blind", 1021, skills=weigh(memory=5, spatial=3, planning=2), bots={}),
]
