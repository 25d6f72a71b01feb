from arena_games.game import LISTED_MOVES_BOT, Game, weigh

_MAIN = Game(
    id="Invented-v0",
    number=8500,
    family="Invented",
    rules=f"{__name__}.rules:Invented",
    description="Read the rules of a board game that was invented for this match, and win it.",
    move_format="Name one square, as in [b2], or two, as in [a1 b2], as the rules say.",
    skills=weigh(adaptability=4, planning=3, logic=2, spatial=1),
    chance_only_in_deal=True,
    turn_cap=300,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:SEARCH",
    options={"size": "medium"},
    differences=[
        "The library has no such game. The seed draws the board, the moves, the goal and two "
        "twists, so each match has rules of its own.",
        "A site deals only rules that are set aside from training.",
    ],
)

GAMES = [
    _MAIN,
    _MAIN.variant(
        "small", 8501, options={"size": "small"}, engine=f"{__name__}.engine:SOLVER", length="short"
    ),
    _MAIN.variant("large", 8502, options={"size": "large"}),
]
