from arena_games.game import LISTED_MOVES_BOT, Game, weigh

_MAIN = Game(
    id="Sokoban-v0",
    number=5250,
    family="Sokoban",
    rules=f"{__name__}.rules:Sokoban",
    description="Push every box onto a goal, with no way to pull one back.",
    move_format="Name a direction: [up], [down], [left] or [right].",
    skills=weigh(planning=1, spatial=1),
    min_players=1,
    max_players=1,
    turn_cap=120,
    bots=LISTED_MOVES_BOT,
    engine=f"{__name__}.engine:ENGINE",
    counts_moves=True,
    differences=[
        "The rooms are our own, and each can be solved within the move limit.",
        "The board says when the player is standing on a goal.",
        "The move limit is stated and exact. The library allows one move more.",
        "A match ended by invalid moves scores 0, not its progress.",
    ],
)

# The larger room has too many positions for the solver to list.
GAMES = [_MAIN, _MAIN.variant("medium", 5251, engine=None)]
