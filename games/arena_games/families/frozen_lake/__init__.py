from arena_games.game import LISTED_MOVES_BOT, Game, weigh

_MAIN = Game(
    id="FrozenLake-v0",
    number=5210,
    family="FrozenLake",
    rules=f"{__name__}.rules:FrozenLake",
    description="Walk across the ice to the goal without stepping into a hole.",
    move_format="Name a direction: [up], [down], [left] or [right].",
    skills=weigh(spatial=3, planning=2),
    min_players=1,
    max_players=1,
    turn_cap=220,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    length="short",
    differences=[
        "The prompt names the true corners of the start and the goal.",
        "The move limit is stated and exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

GAMES = _MAIN.with_variants({"random": 5211, "hardcore": 5212})
